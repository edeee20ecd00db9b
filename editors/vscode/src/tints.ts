import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";

export function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Stretches of text in the server's colours. */
export class Tints implements vscode.Disposable {
  private readonly byColor = new Map<string, vscode.TextEditorDecorationType>();

  constructor(private readonly styleOf: (color: string) => vscode.DecorationRenderOptions) {}

  /** Replaces all that the editor had of them. */
  paint(editor: vscode.TextEditor, stretches: { color: string; range: vscode.Range }[]): void {
    for (const { color } of stretches) {
      if (this.byColor.has(color)) continue;
      const style = { ...this.styleOf(color), rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed };
      this.byColor.set(color, vscode.window.createTextEditorDecorationType(style));
    }
    for (const [color, tint] of this.byColor) {
      const ranges = stretches.filter((stretch) => stretch.color === color).map(({ range }) => range);
      editor.setDecorations(tint, ranges);
    }
  }

  dispose(): void {
    for (const tint of this.byColor.values()) tint.dispose();
  }
}
