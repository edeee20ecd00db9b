import * as vscode from "vscode";
import { layOutValues } from "./layout";
import type { Annotations } from "./protocol";
import { rangeOf, Tints, wordsOf, wordStyle } from "./tints";

/** Draws annotations as decorations. */
export class Painter implements vscode.Disposable {
  private readonly tints = new Tints((color) => ({
    light: { backgroundColor: `${color}1f` },
    dark: { backgroundColor: `${color}33` },
    overviewRulerColor: `${color}99`,
    overviewRulerLane: vscode.OverviewRulerLane.Right,
  }));
  private readonly words = new Tints(wordStyle);
  private readonly values = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor("tots.values") },
  });

  paint(editor: vscode.TextEditor, annotations: Annotations | null): void {
    const regions = (annotations?.regions ?? []).map(({ color, range }) => ({ color, range: rangeOf(range) }));
    this.tints.paint(editor, regions);
    this.words.paint(editor, wordsOf(annotations?.regions ?? []));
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
    vscode.Disposable.from(this.values, this.tints, this.words).dispose();
  }
}
