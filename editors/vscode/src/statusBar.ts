import * as vscode from "vscode";
import { withoutIcons } from "./plainText";
import type { Annotations } from "./protocol";

const ICONS = { pass: "$(pass)", fail: "$(error)", none: "$(pulse)" };

/** Whether the active document passes, or else its verdict; and its model. */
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
    this.item.text = `${ICONS[verdict.check ?? "none"]} ${withoutIcons(`${verdict.text} · ${model}`)}`;
    this.item.tooltip = legend ? `${verdict.detail}\n\nColumns: ${legend}` : verdict.detail;
    this.item.command = verdict.findings > 0 ? "workbench.actions.view.problems" : "tots.chooseModel";
    this.item.backgroundColor =
      verdict.check === "fail" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    this.item.show();
  }

  showOff(): void {
    this.item.text = "$(pulse) tots off";
    this.item.tooltip = "Turn annotations on";
    this.item.command = "tots.toggle";
    this.item.backgroundColor = undefined;
    this.item.show();
  }

  dispose(): void {
    this.item.dispose();
  }
}
