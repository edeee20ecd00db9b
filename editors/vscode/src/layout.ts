// Decides where each line's values go.
import type * as vscode from "vscode";
import type { Annotations } from "./protocol";

/** VS Code does not tell where it wraps, so a line wider than this is taken for a wrapped paragraph. */
const WIDEST_UNWRAPPED = 90;
const GAP = 3;
const DOUBLE_WIDTH = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}]/u;

/** Text drawn `indent` columns after the end of a line. */
export interface Note {
  line: number;
  indent: number;
  text: string;
}

export function layOutValues(editor: vscode.TextEditor, { lines, legend }: Annotations): Note[] {
  const { document } = editor;
  const widthOf = (line: number) => displayWidth(document.lineAt(line).text, Number(editor.options.tabSize));
  const isBlank = (line: number) => line >= 0 && line < document.lineCount && document.lineAt(line).isEmptyOrWhitespace;
  const unwrappedWidths = lines.map(({ line }) => widthOf(line)).filter((width) => width <= WIDEST_UNWRAPPED);

  // Wrapped prose leaves no room for a column, so its values go under each paragraph.
  if (unwrappedWidths.length < lines.length * 0.75) {
    return lines.map(({ line, labelled: text }) =>
      isBlank(line + 1) ? { line: line + 1, indent: GAP, text } : { line, indent: GAP, text },
    );
  }

  // Rounded up, so that the column does not move with every letter typed.
  const column = Math.ceil(Math.max(0, ...unwrappedWidths) / 8) * 8 + GAP;
  const inColumn = (line: number, text: string) => ({ line, indent: Math.max(GAP, column - widthOf(line)), text });
  const notes = lines.map(({ line, columns }) => inColumn(line, columns));
  const topLine = editor.visibleRanges[0]?.start.line ?? 0;
  const legendLine = lines.flatMap(({ line }) => [line - 1, line + 1]).find((line) => line >= topLine && isBlank(line));
  return legendLine === undefined ? notes : [...notes, inColumn(legendLine, legend)];
}

/** Stops counting once the line is known to wrap. */
function displayWidth(text: string, tabSize: number): number {
  let width = 0;
  for (const character of text) {
    if (character === "\t") width += tabSize - (width % tabSize);
    else if (DOUBLE_WIDTH.test(character)) width += 2;
    else if (!/\p{Mark}/u.test(character)) width += 1;
    if (width > WIDEST_UNWRAPPED) return Infinity;
  }
  return width;
}
