import * as vscode from "vscode";
import { withoutIcons } from "./plainText";
import type { Annotations } from "./protocol";

/** The active document's verdict and model. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("verdict", vscode.StatusBarAlignment.Right, 1000);

  constructor() {
    this.item.name = "tots verdict";
  }

  show(annotations: Annotations | null): void {
    if (!annotations) {
      this.item.hide();
      return;
    }
    const { verdict, model, legend } = annotations;
    this.item.text = `$(pulse) ${withoutIcons(`${verdict.text} · ${model}`)}`;
    this.item.tooltip = legend ? `${verdict.detail}\n\nColumns: ${legend}` : verdict.detail;
    this.item.command = "tots.chooseModel";
    this.item.show();
  }

  showOff(): void {
    this.item.text = "$(pulse) tots off";
    this.item.tooltip = "Turn annotations on";
    this.item.command = "tots.toggle";
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
