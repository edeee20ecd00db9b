import * as vscode from "vscode";

const configuration = () => vscode.workspace.getConfiguration("tots");

export function isEnabled(): boolean {
  return configuration().get("enabled", true);
}

export function programPath(context: vscode.ExtensionContext): string {
  const bundled = context.asAbsolutePath(process.platform === "win32" ? "bin/tots.exe" : "bin/tots");
  return configuration().get<string>("serverPath") || bundled;
}

export function serverSettings() {
  return {
    model: configuration().get<string>("model"),
    channels: configuration().get<string[]>("channels"),
    maxRegions: configuration().get<number>("maxRegions"),
    // The extension draws the rest itself.
    diagnostics: isEnabled() && "findings",
    inlayHints: false,
    codeLens: false,
    // VS Code's hover already starts with the diagnostic's message.
    adviceInHover: false,
  };
}

/** Saves where the setting is now decided, so that toggling leaves no file in a project. */
export async function toggleEnabled(): Promise<void> {
  const isGlobal = configuration().inspect("enabled")?.workspaceValue === undefined;
  await configuration().update("enabled", !isEnabled(), isGlobal);
}

export async function saveChoice(key: "model" | "channels", value: string | string[]): Promise<void> {
  const isGlobal = vscode.workspace.workspaceFolders === undefined;
  await configuration().update(key, value, isGlobal);
}

/** Lets `tots.toml` choose the model again. */
export async function forgetModel(): Promise<void> {
  const { globalValue, workspaceValue } = configuration().inspect<string>("model") ?? {};
  if (globalValue) await saveChoice("model", "");
  else if (workspaceValue) await configuration().update("model", undefined, false);
}

/** A file in the workspace is saved by its relative path, which holds in everyone's checkout. */
export async function saveModelFile(file: vscode.Uri): Promise<void> {
  const isInFirstFolder = vscode.workspace.getWorkspaceFolder(file)?.index === 0;
  await saveChoice("model", isInFirstFolder ? `./${vscode.workspace.asRelativePath(file, false)}` : file.fsPath);
}
