// Runs `tots train` and reads what it prints.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";

export interface TextClass {
  name: string;
  folder: string;
}

export interface Progress {
  stage: string;
  done: number;
  total: number;
}

export interface Training {
  program: string;
  classes: TextClass[];
  modelPath: string;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export interface Trained {
  summary: string;
  /** What `tots rules` prints: the model in words, and its held-out result. */
  rules: string;
  warnings: string[];
}

export async function runTraining({ program, classes, modelPath, signal, onProgress }: Training): Promise<Trained> {
  const classArgs = classes.flatMap(({ name, folder }) => ["--class", `${name}=${folder}`]);
  const args = ["train", ...classArgs, "-o", modelPath, "--format", "jsonl", "--progress", "jsonl"];
  const child = spawn(program, args, { signal, stdio: ["ignore", "pipe", "pipe"] });
  const warnings: string[] = [];
  createInterface(child.stderr).on("line", (line) => {
    const progress = parseProgress(line);
    if (progress) onProgress(progress);
    else if (line.trim()) warnings.push(line);
  });
  const [stdout] = await Promise.all([text(child.stdout), once(child, "close")]);
  if (child.exitCode !== 0) {
    throw new Error(warnings.join("\n") || `tots stopped with ${child.signalCode ?? `code ${String(child.exitCode)}`}`);
  }
  const { summary } = JSON.parse(stdout) as { summary: string };
  const { stdout: rules } = await promisify(execFile)(program, ["rules", "-m", modelPath], { signal });
  return { summary, rules, warnings };
}

function parseProgress(line: string): Progress | undefined {
  try {
    const parsed: unknown = JSON.parse(line);
    return parsed instanceof Object && "stage" in parsed ? (parsed as Progress) : undefined;
  } catch {
    return undefined;
  }
}
