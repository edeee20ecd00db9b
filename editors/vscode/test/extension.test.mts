import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { after, before, beforeEach, describe, it } from "node:test";
import { eventually, launch, sampleText, writeFile, type Workbench } from "./workbench.mts";

const some = (items: unknown[]) => items.length > 0;
const none = (items: unknown[]) => items.length === 0;
const has = (part: string) => Object.assign((text: string) => text.includes(part), { toString: () => `“${part}”` });

// Spaces and shell syntax must reach tots as they are.
const PLAIN_FOLDER = "plain $(texts); 'a'";

/** Twelve texts of one style that share too few phrases to count as near-duplicates. */
function writeClass(folder: string, sample: string, sentenceLength: number) {
  const words =
    sampleText(sample)
      .toLowerCase()
      .match(/[a-z]+/g) ?? [];
  let seed = 1;
  const word = () => words[(seed = (seed * 48271) % 2147483647) % words.length];
  const sentence = () => `The ${Array.from({ length: sentenceLength + (seed % 5) }, word).join(" ")}.`;
  for (let number = 0; number < 12; number++) {
    writeFile(path.join(folder, `${number}.txt`), Array.from({ length: 12 }, sentence).join(" "));
  }
}

function prepare(workspace: string) {
  writeClass(path.join(workspace, PLAIN_FOLDER), "easy.txt", 3);
  writeClass(path.join(workspace, "formal"), "hard.txt", 24);
  writeFile(path.join(workspace, "lonely/only.txt"), sampleText("verse.txt"));
  writeFile(path.join(workspace, "long.txt"), sampleText("easy.txt").repeat(300));
  writeFile(path.join(workspace, "tracked.txt"), sampleText("hard.txt"));
  const git = (...args: string[]) => execFileSync("git", ["-C", workspace, ...args], { stdio: "pipe" });
  git("init");
  git("add", "tracked.txt");
  git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Add a text");
  writeFile(path.join(workspace, "tracked.txt"), sampleText("hard.txt").replace("harbour", "port"));
}

await describe("in a trusted workspace", async () => {
  let code: Workbench;
  before(async () => {
    code = await launch({ prepare, settings: { "diffEditor.useInlineViewWhenSpaceIsLimited": false } });
  });
  after(() => code.close());
  beforeEach(() => code.open("hard.txt"));

  async function train(secondFolder: string, model: string) {
    await code.run("tots: Train a Model");
    await code.answer("Folder of class 1", path.join(code.workspace, PLAIN_FOLDER, "/"));
    await code.answer("Name of class 1", "plain");
    await code.answer("Folder of class 2", path.join(code.workspace, secondFolder, "/"));
    await code.answer("Name of class 2", secondFolder);
    await code.pick("Train on 2 classes", "Train");
    await code.answer("Save the model as", path.join(code.workspace, model));
  }

  await it("draws values, regions and a verdict that follow edits", async () => {
    await code.open("easy.txt");
    await eventually(code.status, (text) => /elementary.*reading-level/.test(text));
    const [easyValues] = await eventually(code.values, (values) => values.length === 4);
    const [easyTint] = await eventually(code.tints, some);

    await code.replaceText(sampleText("hard.txt"));
    await eventually(code.status, has("advanced"));
    await eventually(code.values, (values) => values.length === 3 && values[0]?.text !== easyValues?.text);
    await eventually(code.tints, (tints) => tints.some((tint) => tint !== easyTint));

    await code.replaceText("Too short.");
    await eventually(code.status, has("no label"));
    await eventually(code.tints, none);
    await eventually(code.values, (values) => values.length === 1);
  });

  await it("lines up the values of verse in a column", async () => {
    await code.open("verse.txt");
    const lefts = (await eventually(code.values, (values) => values.length >= 4)).map(({ left }) => left);
    assert.ok(Math.max(...lefts) - Math.min(...lefts) < 2, `the values start at ${lefts.join(", ")}`);
  });

  await it("draws the lines that are scrolled to", async () => {
    await code.open("long.txt");
    await eventually(code.status, has("elementary"));
    await code.page.keyboard.press("Control+End");
    await code.page.locator(".line-numbers", { hasText: "2100" }).waitFor();
    await eventually(code.values, some);
  });

  await it("annotates a text that was never saved", async () => {
    await code.run("File: New Untitled Text File");
    await code.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
    await code.replaceText(sampleText("easy.txt"));
    await eventually(code.status, has("elementary"));
    await eventually(code.tints, some);
  });

  await it("gives one set of results for a tracked file and its git: copy", async () => {
    await code.open("tracked.txt");
    await code.page.locator(".dirty-diff-glyph").first().waitFor({ state: "attached" });
    await code.run("Git: Open Changes");
    await code.page.locator(".editor.original .view-line").first().waitFor();
    const values = await eventually(() => code.values(".editor.modified"), some);
    assert.equal(new Set(values.map(({ top }) => top)).size, values.length);
    assert.deepEqual(await code.values(".editor.original"), []);
    assert.deepEqual(await code.tints(".editor.original"), []);
    assert.equal(await code.page.locator(".squiggly-info").count(), 0);
  });

  await it("goes to the next region and says why it is one", async () => {
    await eventually(code.status, has("advanced"));
    await code.page.keyboard.press("Control+End");
    const end = await eventually(code.cursor, has("Ln 6"));
    await code.run("tots: Go to Next Region");
    await eventually(code.cursor, (cursor) => cursor !== end);
    await code.page.locator(".monaco-hover", { hasText: /elementary|intermediate|advanced/ }).waitFor();
  });

  await it("toggles", async () => {
    await code.run("tots: Toggle Annotations");
    await eventually(code.status, has("tots off"));
    await eventually(code.values, none);
    await eventually(code.tints, none);
    await code.run("tots: Toggle Annotations");
    await eventually(code.values, some);
  });

  await it("shows the chosen channels", async () => {
    const [before] = await eventually(code.values, some);
    await code.run("tots: Choose Channels");
    await code.page.locator(".quick-input-title", { hasText: "Choose channels" }).waitFor();
    await code.page.locator(".quick-input-list .monaco-list-row").first().click();
    await code.page.getByRole("button", { name: "OK", exact: true }).click();
    await eventually(code.values, (values) => some(values) && values[0]?.text !== before?.text);
  });

  await it("keeps the chosen model over a restart", async () => {
    await code.run("tots: Choose Model");
    await code.pick("Choose a model", "tone");
    await eventually(code.status, has("· tone"));
    await code.run("tots: Restart Server");
    await code.replaceText("Too short.");
    await eventually(code.status, has("no label · tone"));
    await code.replaceText(sampleText("hard.txt"));
    await code.run("tots: Choose Model");
    await code.pick("Choose a model", "The project's model");
    await eventually(code.status, has("· reading-level"));
  });

  await it("says why training failed, and keeps the model", async () => {
    await train("lonely", "failed.tots");
    await eventually(code.notifications, (text) => /Training failed.*lonely/s.test(text));
    assert.ok(!existsSync(path.join(code.workspace, "failed.tots")));
    assert.match(await code.status(), /reading-level/);
  });

  await it("trains a model, shows how good it is and why, and puts it to use in the project", async () => {
    const project = path.join(code.workspace, "tots.toml");
    writeFile(project, '# Ours\nwant = "elementary"\n');
    await train("formal", "mine.tots");
    await eventually(code.notifications, (text) => /Trained mine\.tots\..*\d+%/s.test(text));
    await code.page
      .locator(".output-view .view-line", { hasText: /plain|formal/ })
      .first()
      .waitFor();
    assert.match(await code.status(), /reading-level/);
    await code.page.getByRole("button", { name: "Use in This Project" }).click();
    await code.pick("Which class should", "plain");
    // VS Code pops up only three messages in quick succession, and keeps the rest in its list.
    await code.run("Notifications: Show Notifications");
    await eventually(code.notifications, has("now uses mine.tots, and wants plain."));
    await code.run("Notifications: Clear All Notifications");
    assert.equal(readFileSync(project, "utf8"), '# Ours\n# want = "elementary"\nmodel = "mine.tots"\nwant = "plain"\n');
    await code.open("hard.txt");
    await code.replaceText(readFileSync(path.join(code.workspace, "formal/0.txt"), "utf8"));
    await eventually(code.status, (text) => /fail.*formal.*· mine/.test(text));
  });
});

await describe("in a project that wants elementary prose", async () => {
  const PROJECT = '# Ours\nwant = "elementary" # for now\n';
  const HARD = sampleText("hard.txt").split(/(?<=\.)\s+/);
  let code: Workbench;
  before(async () => {
    code = await launch({
      settings: { "tots.maxRegions": 1 },
      prepare: (workspace) => {
        writeFile(path.join(workspace, "tots.toml"), PROJECT);
        writeFile(path.join(workspace, "hard.md"), sampleText("hard.txt"));
        writeFile(path.join(workspace, "mixed.md"), `${sampleText("easy.txt")}\nTom sat. ${HARD[0] ?? ""} Pip ran.\n`);
      },
    });
  });
  after(() => code.close());

  await it("says pass or fail at each keystroke", async () => {
    await code.open("easy.txt");
    await eventually(code.status, (text) => /pass · no findings · score -?\d/.test(text));
    await code.replaceText(sampleText("hard.txt"));
    await eventually(code.status, has("fail · 6 findings"));
    await code.replaceText("Too short.");
    await eventually(code.status, has("pass · too short to check"));
    await eventually(code.squiggles, (count) => count === 0);
    await eventually(code.tints, none);
    await code.replaceText(sampleText("easy.txt"));
  });

  await it("lists each finding once as a problem, marks its words, and steps through them", async () => {
    await code.open("hard.md");
    await eventually(code.status, has("fail · 6 findings"));
    await eventually(code.tints, (words) => words.length > 12);
    await code.page.locator('[id="tots.tots.verdict"]').click();
    const problems = await eventually(code.problems, some);
    assert.ok(problems.every(has("use plainer words")), problems.join("\n"));
    assert.match(await code.page.locator('[id="status.problems"]').innerText(), /^\s*0\s+6\s*$/);
    await code.run("View: Toggle Panel Visibility");
    await code.open("hard.md");
    await code.page.keyboard.press("Control+End");
    for (const place of ["Ln 1, Col 1", `Ln 1, Col ${(HARD[0]?.length ?? 0) + 2}`, "Ln 3, Col 1"]) {
      await code.run("Go to Next Problem (Error, Warning, Info)");
      await eventually(code.cursor, (cursor) => cursor === place);
    }
    await code.page.keyboard.press("Escape");
  });

  await it("hides the findings when toggled off", async () => {
    await code.open("hard.md");
    await code.run("tots: Toggle Annotations");
    await eventually(code.squiggles, (count) => count === 0);
    await eventually(code.tints, none);
    await code.run("tots: Toggle Annotations");
    await eventually(code.squiggles, (count) => count > 0);
  });

  await it("accepts a word with no save, and leaves a passage out", async () => {
    await code.open("mixed.md");
    await eventually(code.status, has("1 finding "));
    await code.page.keyboard.press("Control+End");
    await code.run("tots: Go to Next Region");
    await eventually(code.cursor, has("Ln 9, Col 10"));
    await code.quickFix("Accept “deteriorating” for this project");
    const project = () => Promise.resolve(readFileSync(path.join(code.workspace, "tots.toml"), "utf8"));
    await eventually(project, (text) => text === `${PROJECT}easy_words = ["deteriorating"]\n`);
    await code.quickFix("Leave this passage out");
    await eventually(code.status, has("pass · no findings"));
    await code.page.locator(".view-line", { hasText: /Tom.sat\..<!--.tots:.off.-->.Although/ }).waitFor();
  });
});

await describe("in Restricted Mode", async () => {
  let code: Workbench;
  before(async () => {
    code = await launch({
      isTrusted: false,
      prepare: (workspace) => {
        const settings = { "tots.serverPath": path.join(workspace, "chosen-by-workspace") };
        writeFile(path.join(workspace, ".vscode/settings.json"), JSON.stringify(settings));
      },
    });
  });
  after(() => code.close());

  await it("runs the bundled server, whatever the workspace says", async () => {
    await code.page.locator('[id="status.workspaceTrust"]', { hasText: "Restricted Mode" }).waitFor();
    await eventually(code.status, has("elementary"));
    await eventually(code.tints, some);
  });

  await it("runs the server that the user names, and says when it is missing", async () => {
    const settings = { "tots.serverPath": path.join(code.root, "chosen-by-user") };
    writeFile(path.join(code.root, "data/Machine/settings.json"), JSON.stringify(settings));
    await eventually(code.notifications, (text) => /could not start.*chosen-by-user.*tots\.serverPath/.test(text));
    await eventually(code.tints, none);
  });
});
