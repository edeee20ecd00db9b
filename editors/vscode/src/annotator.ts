import * as vscode from "vscode";
import { LSPErrorCodes, ResponseError } from "vscode-languageclient/node";
import { Painter } from "./painter";
import { messageOf } from "./plainText";
import { isProse, type Server } from "./server";
import { isEnabled } from "./settings";
import { StatusBar } from "./statusBar";

/** Lines fetched beyond the view, so that scrolling finds them drawn. */
const MARGIN = 40;
/** Gathers a burst of events, and lets the language client send the edit first. */
const DELAY_MS = 10;

/** Keeps what is drawn in the visible editors up to date. */
export class Annotator implements vscode.Disposable {
  private readonly painter = new Painter();
  private readonly statusBar = new StatusBar();
  private readonly listeners: vscode.Disposable[];
  private timer: NodeJS.Timeout | undefined;
  private isOutdated = false;

  constructor(
    private readonly server: Server,
    private readonly log: vscode.LogOutputChannel,
  ) {
    const refresh = () => this.refresh();
    const refreshFor = (document: vscode.TextDocument) => {
      if (isProse(document)) refresh();
    };
    this.listeners = [
      server.onDidChange(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      vscode.window.onDidChangeVisibleTextEditors(refresh),
      vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => refreshFor(textEditor.document)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => refreshFor(document)),
      // Also fires when a document's language changes.
      vscode.workspace.onDidOpenTextDocument(refresh),
    ];
  }

  /** One round of requests runs at a time, so fast typing builds no queue. */
  refresh(): void {
    this.isOutdated = true;
    this.timer ??= setTimeout(() => void this.annotateAll(), DELAY_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    vscode.Disposable.from(this.painter, this.statusBar, ...this.listeners).dispose();
  }

  private async annotateAll(): Promise<void> {
    this.isOutdated = false;
    if (!vscode.window.activeTextEditor) this.statusBar.show(null);
    await Promise.all(
      vscode.window.visibleTextEditors.map((editor) =>
        this.annotate(editor).catch((error: unknown) => this.report(error)),
      ),
    );
    this.finishRound();
  }

  private finishRound(): void {
    this.timer = undefined;
    if (this.isOutdated) this.refresh();
  }

  private async annotate(editor: vscode.TextEditor): Promise<void> {
    const { document } = editor;
    const lineRanges = editor.visibleRanges.map(({ start, end }) => ({
      start: Math.max(0, start.line - MARGIN),
      end: end.line + 1 + MARGIN,
    }));
    const annotations =
      isProse(document) && isEnabled() ? await this.server.annotations(document, lineRanges, true) : null;
    if (annotations && annotations.version !== document.version) return;
    this.painter.paint(editor, annotations);
    if (editor !== vscode.window.activeTextEditor) return;
    if (isProse(document) && !isEnabled()) this.statusBar.showOff();
    else this.statusBar.show(annotations);
  }

  private report(error: unknown): void {
    const isStale = error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified;
    if (!isStale) this.log.error(messageOf(error));
  }
}
