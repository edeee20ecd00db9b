import * as vscode from "vscode";
import { layOutValues } from "./layout";
import type { Annotations, Region } from "./protocol";

export function rangeOf({ range: { start, end } }: Region): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

/** Draws annotations as decorations. */
export class Painter implements vscode.Disposable {
  private readonly tints = new Map<string, vscode.TextEditorDecorationType>();
  private readonly values = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("tots.values") },
  });

  paint(editor: vscode.TextEditor, annotations: Annotations | null): void {
    this.paintRegions(editor, annotations?.regions ?? []);
    const notes = annotations ? layOutValues(editor, annotations) : [];
    editor.setDecorations(
      this.values,
      notes.map(({ line, indent, text }) => {
        const { end } = editor.document.lineAt(line).range;
        // Ordinary spaces would collapse, and the columns with them.
        const after = { contentText: text.replaceAll(" ", "\u00a0"), margin: `0 0 0 ${indent}ch` };
        return { range: new vscode.Range(end, end), renderOptions: { after } };
      }),
    );
  }

  dispose(): void {
    for (const decoration of [this.values, ...this.tints.values()]) decoration.dispose();
  }

  private paintRegions(editor: vscode.TextEditor, regions: Region[]): void {
    for (const { color } of regions) {
      if (!this.tints.has(color)) this.tints.set(color, createTint(color));
    }
    for (const [color, tint] of this.tints) {
      editor.setDecorations(tint, regions.filter((region) => region.color === color).map(rangeOf));
    }
  }
}

function createTint(color: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    light: { backgroundColor: `${color}1f` },
    dark: { backgroundColor: `${color}33` },
    overviewRulerColor: `${color}99`,
    overviewRulerLane: vscode.OverviewRulerLane.Right,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}
