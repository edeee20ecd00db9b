import * as vscode from "vscode";
import type { Range } from "vscode-languageclient";
import type { FindingData } from "./protocol";

export function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

export function wordsOf(regions: FindingData[]): { color: string; range: vscode.Range }[] {
  return regions.flatMap(({ color, words }) => words.map((word) => ({ color, range: rangeOf(word) })));
}

/** Bold too, since some themes paint over a background while a hover shows. */
export function wordStyle(color: string): vscode.DecorationRenderOptions {
  return {
    light: { backgroundColor: `${color}33` },
    dark: { backgroundColor: `${color}59` },
    borderRadius: "2px",
    fontWeight: "bold",
  };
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
