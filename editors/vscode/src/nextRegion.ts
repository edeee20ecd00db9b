import * as vscode from "vscode";
import { isProse, type Server } from "./server";
import { rangeOf } from "./tints";

/** Moves to the next region, wrapping at the end, and shows why it is one. */
export async function goToNextRegion(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isProse(editor.document)) return;
  const regions = (await server.annotations(editor.document, [], false))?.regions ?? [];
  const ranges = regions.map(({ range }) => rangeOf(range)).sort((a, b) => a.start.compareTo(b.start));
  const next = ranges.find(({ start }) => start.isAfter(editor.selection.active)) ?? ranges[0];
  if (!next) {
    vscode.window.setStatusBarMessage("tots: this text has no regions or findings", 3000);
    return;
  }
  editor.selection = new vscode.Selection(next.start, next.start);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  await vscode.commands.executeCommand("editor.action.showHover");
}
