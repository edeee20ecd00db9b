// The Train command: asks for the classes, shows progress and the result, and puts the model to use.
import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { messageOf, withoutIcons, withoutLinks } from "./plainText";
import { saveModelFile } from "./settings";
import { runTraining, type TextClass, type Trained } from "./trainProcess";

export async function train(program: string, report: vscode.OutputChannel): Promise<void> {
  const home = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const classes = await askForClasses(home);
  if (!classes) return;
  const model = await vscode.window.showSaveDialog({
    title: "Save the model as",
    defaultUri: vscode.Uri.joinPath(home, "model.tots"),
  });
  if (!model) return;
  const trained = await trainWithProgress(program, classes, model.fsPath);
  if (!trained) return;
  await saveModelFile(model);
  void showResult(trained, path.basename(model.fsPath), report);
}

async function askForClasses(home: vscode.Uri): Promise<TextClass[] | undefined> {
  const classes: TextClass[] = [];
  for (;;) {
    const added = await askForClass(home, classes);
    if (!added) return undefined;
    classes.push(added);
    if (classes.length < 2) continue;
    const start = { label: "Train", description: withoutIcons(classes.map(({ name }) => name).join(", ")) };
    const picked = await vscode.window.showQuickPick([start, { label: "Add another class…" }], {
      title: `Train on ${classes.length} classes`,
      ignoreFocusOut: true,
    });
    if (!picked) return undefined;
    if (picked === start) return classes;
  }
}

async function askForClass(home: vscode.Uri, earlier: TextClass[]): Promise<TextClass | undefined> {
  const number = earlier.length + 1;
  const previous = earlier.at(-1);
  const folders = await vscode.window.showOpenDialog({
    title: `Folder of class ${number}: at least 2 texts, better 10 or more`,
    defaultUri: previous ? vscode.Uri.file(path.dirname(previous.folder)) : home,
    canSelectFiles: false,
    canSelectFolders: true,
  });
  const folder = folders?.[0]?.fsPath;
  if (!folder) return undefined;
  const name = await vscode.window.showInputBox({
    title: `Name of class ${number}`,
    value: path.basename(folder),
    ignoreFocusOut: true,
    validateInput: (typed) => problemWithName(typed.trim(), earlier),
  });
  return name === undefined ? undefined : { name: name.trim(), folder };
}

function problemWithName(name: string, earlier: TextClass[]): string | undefined {
  if (!name) return "A class needs a name.";
  if (name.startsWith("-") || name.includes("=")) return "A name cannot start with “-” or contain “=”.";
  if (earlier.some((other) => other.name === name)) return "Another class has this name.";
  return undefined;
}

function trainWithProgress(program: string, classes: TextClass[], modelPath: string): Thenable<Trained | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: "Training", cancellable: true };
  return vscode.window.withProgress(options, async (progress, token) => {
    const cancellation = new AbortController();
    token.onCancellationRequested(() => cancellation.abort());
    try {
      return await runTraining({
        program,
        classes,
        modelPath,
        signal: cancellation.signal,
        onProgress: ({ stage, done, total }) =>
          progress.report({ message: withoutLinks(total ? `${stage}, ${done} of ${total}` : stage) }),
      });
    } catch (error) {
      if (!token.isCancellationRequested) void vscode.window.showErrorMessage(`Training failed. ${messageOf(error)}`);
      return undefined;
    }
  });
}

async function showResult(
  { summary, rules, warnings }: Trained,
  modelName: string,
  report: vscode.OutputChannel,
): Promise<void> {
  const message = withoutLinks(`Now using ${modelName}. ${summary}`);
  const wantsRules = await (warnings.length > 0
    ? vscode.window.showWarningMessage(message, "Show Rules and Warnings")
    : vscode.window.showInformationMessage(message, "Show Rules"));
  if (!wantsRules) return;
  report.replace([summary, ...rules.map(({ label, text }) => `${label}: ${text}`), ...warnings].join("\n\n"));
  report.show(true);
}
