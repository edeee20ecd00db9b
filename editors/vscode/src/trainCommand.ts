// The Train command: asks for the classes, shows progress and the result, and offers to use the model.
import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { messageOf, withoutIcons, withoutLinks } from "./plainText";
import { isProse, type Server } from "./server";
import { forgetModel, saveModelFile } from "./settings";
import { runTraining, type TextClass, type Trained } from "./trainProcess";

const IN_PROJECT = "Use in This Project";
const ONLY_IN_EDITOR = "Try in the Editor";

export async function train(program: string, server: Server, report: vscode.OutputChannel): Promise<void> {
  const active = vscode.window.activeTextEditor?.document;
  const file = active && isProse(active) ? active.uri : undefined;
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
  report.replace([trained.rules, ...trained.warnings].join("\n"));
  report.show(true);
  const use = await offer(trained, path.basename(model.fsPath));
  if (use === ONLY_IN_EDITOR) await saveModelFile(model);
  if (use === IN_PROJECT) await useInProject(server, file, model, classes);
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

function offer({ summary, warnings }: Trained, modelName: string): Thenable<string | undefined> {
  const message = withoutLinks(`Trained ${modelName}. ${summary}`);
  return warnings.some((line) => line.includes("warning"))
    ? vscode.window.showWarningMessage(message, IN_PROJECT, ONLY_IN_EDITOR)
    : vscode.window.showInformationMessage(message, IN_PROJECT, ONLY_IN_EDITOR);
}

async function useInProject(server: Server, file: vscode.Uri | undefined, model: vscode.Uri, classes: TextClass[]) {
  try {
    let used = await server.useModel(file, model.fsPath);
    await forgetModel();
    const want = used.droppedWish ? await askForWish(classes) : undefined;
    if (want) used = await server.useModel(file, model.fsPath, want);
    void vscode.window.showInformationMessage(withoutLinks(used.message));
  } catch (error) {
    void vscode.window.showErrorMessage(`The project keeps its model. ${messageOf(error)}`);
  }
}

async function askForWish(classes: TextClass[]): Promise<string | undefined> {
  const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { name?: string }>(
    [...classes.map(({ name }) => ({ name, label: withoutIcons(name) })), { label: "Any class" }],
    { title: "This model cannot give what the project wanted. Which class should its texts be?", ignoreFocusOut: true },
  );
  return picked?.name;
}
