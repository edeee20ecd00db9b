// Saves both editors on verse and wrapped prose, light and dark, to screenshots/. Neovim runs in VS Code's terminal.
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually, launch, writeFile } from "./workbench.mts";

const SAMPLES = { verse: "verse.txt", prose: "draft.txt" };
const PROJECT = 'want = "elementary"\nstrict = true\n[[files]]\nglob = "verse.txt"\nmodel = "verse"\n';
const SETTLE_MS = 1500;

const code = await launch({
  prepare: (workspace) => writeFile(path.join(workspace, "tots.toml"), PROJECT),
  settings: {
    "breadcrumbs.enabled": false,
    "editor.fontFamily": "DejaVu Sans Mono",
    "editor.hover.above": false,
    "terminal.integrated.gpuAcceleration": "off",
    "terminal.integrated.lineHeight": 1.15,
    "terminal.integrated.minimumContrastRatio": 1,
    "terminal.integrated.env.linux": { PATH: `${path.resolve("bin")}:${process.env.PATH ?? ""}` },
    "terminal.integrated.profiles.linux": { sh: { path: "/bin/sh" } },
    "terminal.integrated.defaultProfile.linux": "sh",
  },
});
const { page } = code;

async function forEachScene(show: (file: string, theme: string, name: string) => Promise<void>) {
  for (const theme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme: theme });
    for (const [kind, file] of Object.entries(SAMPLES)) await show(file, theme, `${kind}-${theme}.png`);
  }
}

try {
  await code.run("View: Toggle Primary Side Bar Visibility");
  await forEachScene(async (file, _theme, name) => {
    await code.open(file);
    await eventually(code.values, (values) => values.length > 0);
    await code.run("Notifications: Clear All Notifications");
    await sleep(SETTLE_MS);
    await page.screenshot({ path: `screenshots/vscode-${name}` });
  });

  // This one is docs/editor.png. The second finding's hover leaves the first in view.
  await page.setViewportSize({ width: 1100, height: 510 });
  for (const line of ["Ln 3", "Ln 5"]) {
    await code.run("tots: Go to Next Region");
    await eventually(code.cursor, (cursor) => cursor.includes(line));
  }
  await page.locator(".monaco-hover", { hasText: "Finding 2" }).waitFor();
  await sleep(SETTLE_MS);
  await page.screenshot({ path: "screenshots/vscode-hover.png" });
  await page.setViewportSize({ width: 1100, height: 620 });

  await code.run("Terminal: Create New Terminal in Editor Area");
  const terminal = page.locator(".xterm-screen");
  await terminal.getByText(/[#$]/).first().waitFor();
  await page.keyboard.type(`nvim -n -i NONE -u '${path.resolve("../nvim/test/init.lua")}' easy.txt\n`);
  await terminal.getByText("reading-level").waitFor();
  await forEachScene(async (file, theme, name) => {
    await page.keyboard.type(`:set background=${theme} | edit ${file} | redraw | echo\n`);
    await sleep(SETTLE_MS);
    await terminal.screenshot({ path: `screenshots/neovim-${name}` });
  });
  // Typed capitals reach Neovim in lower case.
  for (const key of [":", "Shift+T"]) await page.keyboard.press(key);
  await page.keyboard.type("ots next\n");
  await sleep(SETTLE_MS);
  await page.keyboard.press("Shift+K");
  await sleep(SETTLE_MS);
  await terminal.screenshot({ path: "screenshots/neovim-hover.png" });
} finally {
  await code.close();
}
