import * as vscode from "vscode";
import { Annotator } from "./annotator";
import { FaultyWords } from "./faultyWords";
import { goToNextRegion } from "./nextRegion";
import { chooseChannels, chooseModel } from "./pickers";
import { Server } from "./server";
import { programPath, toggleEnabled } from "./settings";
import { train } from "./trainCommand";

let stopServer: (() => Promise<void>) | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("tots", { log: true });
  const trainingReport = vscode.window.createOutputChannel("tots training");
  const faultyWords = new FaultyWords();
  const server = new Server(context, log, faultyWords);
  const annotator = new Annotator(server, log);
  const commands = {
    "tots.toggle": toggleEnabled,
    "tots.chooseModel": () => chooseModel(server),
    "tots.chooseChannels": () => chooseChannels(server),
    "tots.nextRegion": () => goToNextRegion(server),
    "tots.train": () => train(programPath(context), server, trainingReport),
    "tots.restart": () => server.restart(),
  };
  context.subscriptions.push(
    annotator,
    faultyWords,
    log,
    trainingReport,
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(name, run)),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("tots.serverPath")) await server.restart();
      else if (change.affectsConfiguration("tots")) await server.sendSettings();
      if (change.affectsConfiguration("tots.enabled")) annotator.refresh();
    }),
  );
  stopServer = () => server.stop();
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await stopServer?.();
}
