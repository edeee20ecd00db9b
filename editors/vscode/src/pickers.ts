import * as vscode from "vscode";
import { withoutIcons } from "./plainText";
import type { Server } from "./server";
import { saveChoice, saveModelFile } from "./settings";

export async function chooseModel(server: Server): Promise<void> {
  const { models } = await server.choices();
  const picked = await vscode.window.showQuickPick(
    [
      ...models.map(({ name, description }) => ({ label: name, description, use: () => saveChoice("model", name) })),
      { label: "The project's model", description: "As tots.toml says", use: () => saveChoice("model", "") },
      { label: "A model file…", use: chooseModelFile },
      { label: "Train a model…", use: () => vscode.commands.executeCommand("tots.train") },
    ],
    { title: "Choose a model" },
  );
  await picked?.use();
}

async function chooseModelFile(): Promise<void> {
  const [file] = (await vscode.window.showOpenDialog({ title: "Choose a model file" })) ?? [];
  if (file) await saveModelFile(file);
}

export async function chooseChannels(server: Server): Promise<void> {
  const { channels } = await server.choices();
  const picked = await vscode.window.showQuickPick(
    channels.map(({ name, label, description, shown }) => ({
      name,
      label: withoutIcons(name),
      description: withoutIcons(`${label} · ${description}`),
      picked: shown,
    })),
    {
      title: "Choose channels",
      placeHolder: "Tick none for the project's channels",
      canPickMany: true,
      matchOnDescription: true,
    },
  );
  if (picked)
    await saveChoice(
      "channels",
      picked.map(({ name }) => name),
    );
}
