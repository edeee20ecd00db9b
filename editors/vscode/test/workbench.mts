// Drives the packaged extension in code-server and Chromium, with a fresh profile and workspace.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, type Page } from "playwright-core";

const TEXTS = path.resolve("../texts");
const TIMEOUT_MS = 60_000;
const QUIET_SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.quickSuggestions": { other: "off" },
  "editor.wordWrap": "on",
  "security.workspace.trust.startupPrompt": "never",
  "window.autoDetectColorScheme": true,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function sampleText(name: string): string {
  return readFileSync(path.join(TEXTS, name), "utf8");
}

export function writeFile(file: string, content: string): void {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
}

/** Reads until the value is as expected, and returns it. */
export async function eventually<T>(read: () => Promise<T>, isExpected: (value: T) => boolean): Promise<T> {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const value = await read();
    if (isExpected(value)) return value;
    assert.ok(Date.now() < deadline, `expected ${isExpected.toString()}, last saw ${JSON.stringify(value)}`);
    await sleep(100);
  }
}

interface Options {
  isTrusted?: boolean;
  settings?: Record<string, unknown>;
  prepare?: (workspace: string) => void;
}

export type Workbench = Awaited<ReturnType<typeof launch>>;

export async function launch({ isTrusted = true, settings, prepare }: Options = {}) {
  const root = mkdtempSync(path.join(tmpdir(), "tots-"));
  const workspace = path.join(root, "texts");
  cpSync(TEXTS, workspace, { recursive: true });
  prepare?.(workspace);
  writeFile(path.join(root, "data/User/settings.json"), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));

  const PATH = [process.env.CODE_SERVER_PATH ?? [], process.env.PATH ?? []].flat().join(path.delimiter);
  const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}", XDG_CONFIG_HOME: root, XDG_DATA_HOME: root };
  const profile = ["--user-data-dir", path.join(root, "data"), "--extensions-dir", path.join(root, "extensions")];
  execFileSync("code-server", [...profile, "--install-extension", path.resolve("tots.vsix")], { env });
  const flags = [
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    "--disable-telemetry",
    "--disable-update-check",
    "--disable-proxy",
  ];
  if (isTrusted) flags.push("--disable-workspace-trust");
  const browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
  const server = spawn("code-server", [...profile, ...flags], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(server, "exit");

  async function close() {
    await browser.close();
    // The whole group, since the extension host outlives code-server.
    if (server.pid && server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    const address = await new Promise<string>((resolve, reject) => {
      void exited.then(() => reject(new Error("code-server stopped before it listened")));
      createInterface(server.stdout).on("line", (line) => {
        const url = /listening on (http\S+)/.exec(line)?.[1];
        if (url) resolve(url);
      });
    });
    const page = await browser.newPage({ viewport: { width: 1100, height: 620 }, colorScheme: "dark" });
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.goto(`${address}?folder=${encodeURIComponent(workspace)}`);
    await page.getByRole("treeitem", { name: "easy.txt" }).click();
    await page.locator(".editor-instance .view-line").first().waitFor();
    return { page, root, workspace, close, ...actions(page), ...readings(page) };
  } catch (error) {
    await close();
    throw error;
  }
}

function actions(page: Page) {
  const input = page.locator(".quick-input-box input");
  const row = (label: string) =>
    page
      .locator(".quick-input-list .monaco-list-row")
      .filter({ has: page.getByText(label, { exact: true }) })
      .first();
  const dialog = (title: string) => page.locator(".quick-input-title", { hasText: title });

  async function quickOpen(prefix: string, label: string) {
    await page.keyboard.press("F1");
    await input.fill(prefix + label);
    await row(label).click();
  }

  return {
    run: (command: string) => quickOpen(">", command),
    async open(file: string) {
      await quickOpen("", file);
      await page.locator(`.editor-instance .monaco-editor.focused[data-uri$="/${file}"]`).waitFor();
    },
    async pick(title: string, label: string) {
      await dialog(title).waitFor();
      await row(label).click();
    },
    async answer(title: string, text: string) {
      await dialog(title).waitFor();
      // A file dialog drops what is typed while it lists a folder, and shows no sign of being done.
      await eventually(async () => {
        await input.fill(text);
        await sleep(500);
        if ((await input.inputValue()) !== text) return false;
        await input.press("Enter");
        return dialog(title)
          .waitFor({ state: "hidden", timeout: 5000 })
          .then(
            () => true,
            () => false,
          );
      }, Boolean);
    },
    async quickFix(title: string) {
      await page.keyboard.press("Control+.");
      const rows = page.locator(".action-widget .monaco-list-row");
      await rows.filter({ hasText: title }).waitFor();
      // The menu takes no click until the pointer has moved.
      while (!(await page.locator(".action-widget .monaco-list-row.focused").innerText()).includes(title)) {
        await page.keyboard.press("ArrowDown");
      }
      await page.keyboard.press("Enter");
    },
    async replaceText(text: string) {
      await page.keyboard.press("Control+A");
      await page.keyboard.insertText(text);
      await page.keyboard.press("Control+Home");
    },
  };
}

function readings(page: Page) {
  const textOf = async (selector: string) => (await page.locator(selector).allInnerTexts()).join("\n");
  return {
    status: () => textOf('[id="tots.tots.verdict"]'),
    cursor: () => textOf('[id="status.editor.selection"]'),
    problems: () => page.locator(".markers-panel .marker-message").allInnerTexts(),
    squiggles: () => page.locator(".editor-instance .squiggly-warning").count(),
    notifications: () => textOf(".notification-list-item-message"),
    /** What is drawn after the lines, from the top down, with where it starts. */
    values: (editor = ".editor-instance") =>
      page.locator(`${editor} .view-line span[class*="ced-"]`).evaluateAll((spans) =>
        spans
          .map((span) => {
            const { content, marginLeft } = getComputedStyle(span, "::after");
            const { left, top } = span.getBoundingClientRect();
            return { text: content, left: left + parseFloat(marginLeft), top };
          })
          .filter(({ text }) => /[▁-█]/.test(text))
          .sort((a, b) => a.top - b.top),
      ),
    /** The colours of the tinted stretches. */
    tints: (editor = ".editor-instance") =>
      page
        .locator(`${editor} .view-overlays [class*="TextEditorDecorationType"]`)
        .evaluateAll((marks) => marks.map((mark) => getComputedStyle(mark).backgroundColor)),
  };
}
