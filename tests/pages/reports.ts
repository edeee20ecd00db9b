// Makes each kind of report from a made-up corpus, and opens them in Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, type BrowserContextOptions } from "playwright-core";

/** It would add an element to a page that took it for markup, whether in text or in an attribute. */
export const HOSTILE = `"'></option></select></title></script><img src=x class=injected>`;
export const PHONE = { viewport: { width: 360, height: 740 } };
export const TEXTS = 45;
/** The ids of the new texts whose labels are wrong. */
export const MISLABELLED = ["new-4", "new-12"];

const COMMON = "the a of and we they saw found near with after small old new good day time place it was";
const TOPICS = [
  ["farm", "barn goat wheat plough hay field sheep harvest fence orchard"],
  ["sea", "wave sail gull harbour anchor tide deck mast reef shore"],
  [HOSTILE, "street tram tower market bridge lamp crowd shop square clock"],
] as const;

let state = 1;

function pick(words: string): string {
  state = (state * 48271) % 2147483647;
  const all = words.split(" ");
  return all[state % all.length] ?? "";
}

/** Texts of each topic in turn. Some hold fewer of its words, so that confidence varies. */
function corpus(name: string) {
  return Array.from({ length: TEXTS / TOPICS.length }).flatMap((_, round) =>
    TOPICS.map(([label, words], topic) => {
      const [id, gap] = [`${name}-${round * TOPICS.length + topic}`, 4 + 3 * (round % 4)];
      const word = (_: unknown, at: number) => pick(at % gap === 0 ? words : COMMON);
      const sentence = () => `Then ${Array.from({ length: 11 }, word).join(" ")}.`;
      const text = Array.from({ length: 12 }, sentence).join(" ");
      return { id, label: MISLABELLED.includes(id) ? HOSTILE : label, text };
    }),
  );
}

export async function makeReports() {
  const folder = mkdtempSync(path.join(tmpdir(), "tots-"));
  const tots = (line: string) =>
    execFileSync(process.env.TOTS_BIN ?? "tots", line.split(" "), { cwd: folder, stdio: "pipe", maxBuffer: 1e8 });
  const save = (name: string, rows: object[]) =>
    writeFileSync(path.join(folder, name), rows.map((row) => JSON.stringify(row)).join("\n"));
  const report = (name: string, line: string) => {
    const file = path.join(folder, `${name}.html`);
    writeFileSync(file, tots(`${line} --format html`));
    return pathToFileURL(file).href;
  };
  const [training, fresh] = [corpus("old"), corpus("new")];
  const hostile = { id: HOSTILE, text: `${training[0]?.text ?? ""} We saw ${HOSTILE} and ${"long".repeat(60)}.` };
  save("old.jsonl", training);
  save("new.jsonl", fresh);
  save("hostile.jsonl", [{ ...hostile, label: "sea" }]);
  save("unlabelled.jsonl", [
    { id: "vague", text: `Then ${COMMON}. `.repeat(6) },
    { id: "short", text: "Too short." },
  ]);
  save("all.jsonl", [...fresh, { ...hostile, label: "sea" }]);
  tots("train old.jsonl --tests evidence -o card.tots");
  tots("train old.jsonl --tests shapelets -o tree.tots");
  const urls = {
    texts: report("texts", "explain -m card.tots new.jsonl hostile.jsonl unlabelled.jsonl"),
    text: report("text", "explain -m tree.tots hostile.jsonl --all"),
    scorecard: report("scorecard", "rules -m card.tots --words"),
    tree: report("tree", "rules -m tree.tots"),
    evaluation: report("evaluation", "eval all.jsonl --folds 3 --baselines largest,words"),
  };
  const browser = await chromium.launch({ executablePath: execFileSync("which", ["chromium"]).toString().trim() });

  /** `faults` gathers the page's errors, and every request but that for the page itself. */
  async function open(url: string, options: BrowserContextOptions = {}) {
    const page = await browser.newPage({ offline: true, ...options });
    const faults: string[] = [];
    page.on("request", (request) => {
      if (request.url() !== url) faults.push(request.url());
    });
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(url);
    return { page, faults };
  }

  async function close() {
    await browser.close();
    rmSync(folder, { recursive: true });
  }

  return { urls, open, close };
}
