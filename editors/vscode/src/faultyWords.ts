import * as vscode from "vscode";
import { Tints, wordsOf, wordStyle } from "./tints";
import type { FindingData } from "./protocol";

/** Marks the words that put each finding there. The finding itself is a diagnostic, which VS Code draws. */
export class FaultyWords implements vscode.Disposable {
  private readonly tints = new Tints(wordStyle);
  private readonly byDocument = new Map<string, FindingData[]>();
  private readonly listener = vscode.window.onDidChangeVisibleTextEditors((editors) => {
    for (const editor of editors) this.paint(editor);
  });

  show(uri: vscode.Uri, findings: FindingData[]): void {
    if (findings.length > 0) this.byDocument.set(uri.toString(), findings);
    else this.byDocument.delete(uri.toString());
    for (const editor of vscode.window.visibleTextEditors) {
      if (editor.document.uri.toString() === uri.toString()) this.paint(editor);
    }
  }

  clear(): void {
    this.byDocument.clear();
    for (const editor of vscode.window.visibleTextEditors) this.paint(editor);
  }

  dispose(): void {
    vscode.Disposable.from(this.tints, this.listener).dispose();
  }

  private paint(editor: vscode.TextEditor): void {
    const findings = this.byDocument.get(editor.document.uri.toString()) ?? [];
    this.tints.paint(editor, wordsOf(findings));
  }
}
