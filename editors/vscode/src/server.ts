import { execFile } from "node:child_process";
import { promisify } from "node:util";
import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import { activationEvents } from "../package.json";
import type { FaultyWords } from "./faultyWords";
import { messageOf, withoutLinks } from "./plainText";
import type { Annotations, Choices, FindingData, LineRange, ModelInUse } from "./protocol";
import { isEnabled, programPath, serverSettings } from "./settings";

const LANGUAGES = activationEvents.map((event) => event.replace("onLanguage:", ""));
// Other schemes, such as git:, hold copies of a file that is already annotated.
const DOCUMENTS = ["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language })));

export function isProse(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

/** The running `tots lsp`, and what can be asked of it. */
export class Server {
  private client: LanguageClient | undefined;
  private lastRestart = Promise.resolve();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when annotations are out of date for any reason but an edit. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
    private readonly faultyWords: FaultyWords,
  ) {}

  private get running(): LanguageClient | undefined {
    return this.client?.state === State.Running ? this.client : undefined;
  }

  /** Restarts wait their turn, or two at once would leave a server behind. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    await this.running?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
    this.client = undefined;
    this.faultyWords.clear();
  }

  async sendSettings(): Promise<void> {
    await this.running?.sendNotification("workspace/didChangeConfiguration", { settings: { tots: serverSettings() } });
  }

  async annotations(
    document: vscode.TextDocument,
    lineRanges: LineRange[],
    skipFindings: boolean,
  ): Promise<Annotations | null> {
    const client = this.running;
    if (!client) return null;
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    return client.sendRequest("tots/annotations", { textDocument, lineRanges, skipFindings });
  }

  async choices(): Promise<Choices> {
    const client = this.required();
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isProse(document)) return client.sendRequest("tots/choices", {});
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    return client.sendRequest("tots/choices", { textDocument });
  }

  /** Names a model in the `tots.toml` of a file, or of the first workspace folder. */
  async useModel(file: vscode.Uri | undefined, model: string, want?: string): Promise<ModelInUse> {
    const client = this.required();
    const uri = file && client.code2ProtocolConverter.asUri(file);
    const command = { command: "tots.useModel", arguments: [{ uri, model, want }] };
    return (await client.sendRequest(ExecuteCommandRequest.type, command)) as ModelInUse;
  }

  private required(): LanguageClient {
    if (!this.running) throw new Error("The tots server is not running. Run “tots: Restart Server”.");
    return this.running;
  }

  private async start(): Promise<void> {
    const command = programPath(this.context);
    try {
      // The language client reports a missing program several times over, and never names the setting.
      await promisify(execFile)(command, ["--version"], { timeout: 30_000 });
      this.client = this.createClient(command);
      await this.client.start();
      this.changed.fire();
    } catch (error) {
      void vscode.window.showErrorMessage(`tots could not start: ${messageOf(error)}. Check tots.serverPath.`);
    }
  }

  private createClient(command: string): LanguageClient {
    const client = new LanguageClient(
      "tots",
      { command, args: ["lsp"] },
      {
        documentSelector: DOCUMENTS,
        initializationOptions: serverSettings,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        middleware: {
          provideHover: (document, position, token, next) => (isEnabled() ? next(document, position, token) : null),
          provideCodeActions: (document, range, context, token, next) =>
            // A lightbulb belongs to a finding, but regions are mere tints.
            isEnabled() &&
            (context.triggerKind === vscode.CodeActionTriggerKind.Invoke || context.diagnostics.length > 0)
              ? next(document, range, context, token)
              : null,
          // The words at fault are marked all the time.
          provideDocumentHighlights: () => null,
          handleDiagnostics: (uri, diagnostics, next) => {
            const withData = diagnostics as (vscode.Diagnostic & { data?: FindingData })[];
            this.faultyWords.show(
              uri,
              withData.flatMap(({ data }) => data ?? []),
            );
            next(uri, diagnostics);
          },
        },
      },
    );
    client.onNotification("tots/refresh", () => this.changed.fire());
    // The server's errors quote a project's files.
    client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
      if (type === MessageType.Error) void vscode.window.showErrorMessage(withoutLinks(message));
      else void vscode.window.showWarningMessage(withoutLinks(message));
    });
    client.onDidChangeState(() => this.changed.fire());
    return client;
  }
}
