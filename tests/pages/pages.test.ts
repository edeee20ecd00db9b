import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Page } from "playwright-core";
import { HOSTILE, MISLABELLED, PHONE, TEXTS, makeReports } from "./reports.ts";

const { urls, open, close } = await makeReports();
after(close);

/** With the hostile text, the vague one and the short one. */
const ROWS = TEXTS + 3;

/** What a listing's visible rows are sorted and filtered by, under one heading. */
function column(page: Page, heading: string): Promise<string[]> {
  const cells = page.locator(`.listing td[data-heading="${heading}"]`).filter({ visible: true });
  return cells.evaluateAll((all) => all.map((cell) => cell.dataset.key ?? ""));
}

function sortBy(page: Page, heading: string): Promise<void> {
  return page.getByRole("button", { name: heading }).click();
}

for (const [name, url] of Object.entries(urls)) {
  void test(`${name}: hostile text stays text, nothing is fetched, and a phone need not scroll sideways`, async () => {
    const { page, faults } = await open(url, PHONE);
    assert.ok((await page.locator("main").textContent())?.includes(HOSTILE));
    assert.equal(await page.locator(".injected").count(), 0);
    // Texts out of view are not laid out, and so could not overflow.
    await page.addStyleTag({ content: "article { content-visibility: visible !important }" });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    const targets = await page.locator("a:visible").evaluateAll((links: HTMLAnchorElement[]) => {
      return links.filter((link) => !document.getElementById(link.hash.slice(1))).map((link) => link.href);
    });
    assert.deepEqual([targets, faults], [[], []]);
  });
}

void test("no script but the page's own can run", async () => {
  const { page, faults } = await open(urls.texts);
  await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
  });
  assert.notEqual(await page.title(), "ran");
  assert.match(faults.join(), /Content Security Policy/);
});

void test("the index sorts numbers as numbers, either way, with empty cells last", async () => {
  const { page } = await open(urls.texts);
  const rising = (await column(page, "Confidence")).filter(Boolean).sort((a, b) => Number(a) - Number(b));
  assert.notEqual(rising[0], rising.at(-1));
  await sortBy(page, "Confidence");
  assert.deepEqual(await column(page, "Confidence"), [...rising, ""]);
  await sortBy(page, "Confidence");
  assert.deepEqual(await column(page, "Confidence"), [...rising.toReversed(), ""]);
  await sortBy(page, "No.");
  assert.deepEqual((await column(page, "No.")).slice(8, 11), ["9", "10", "11"]);
  await sortBy(page, "Check");
  assert.deepEqual((await column(page, "Text")).slice(0, 3), [...MISLABELLED, HOSTILE]);
});

void test("filters combine, hide the texts with their rows, and are undone", async () => {
  const { page } = await open(urls.texts, PHONE);
  const verdicts = await column(page, "Verdict");
  await page.getByLabel("Check").selectOption("mistake");
  assert.deepEqual(await column(page, "Text"), [...MISLABELLED, HOSTILE]);
  await page.getByLabel("Verdict").selectOption("sea");
  assert.deepEqual(await column(page, "Text"), ["new-4"]);
  assert.deepEqual(await page.locator("article:visible h1").allTextContents(), ["new-4"]);
  assert.equal(await page.getByRole("status").textContent(), `Showing 1 of ${ROWS}.`);

  await page.emulateMedia({ media: "print" });
  assert.deepEqual([await page.locator("form").isVisible(), await page.locator("article:visible").count()], [false, 1]);
  await page.emulateMedia({ media: "screen" });

  await page.getByRole("button", { name: "Show all" }).click();
  assert.equal(await page.locator("article:visible").count(), ROWS);
  await page.getByLabel("Verdict").selectOption(HOSTILE);
  assert.deepEqual(
    await column(page, "Verdict"),
    verdicts.filter((own) => own === HOSTILE),
  );

  await page.getByRole("button", { name: "Show all" }).click();
  await page.getByLabel("Confidence, at most").fill("90");
  assert.deepEqual(await column(page, "Text"), ["vague"]);
  await page.getByLabel("Confidence, at most").fill("");
  await page.getByLabel("Confidence, at least").fill("90");
  assert.equal((await column(page, "Text")).length, ROWS - ["vague", "short"].length);
  await page.getByLabel("Find").fill("NEW-44");
  assert.deepEqual(await column(page, "Text"), ["new-44"]);
});

void test("the suspects can be filtered too", async () => {
  const { page } = await open(urls.evaluation);
  await page.getByLabel("Labelled").selectOption(HOSTILE);
  assert.deepEqual((await column(page, "Text")).slice(0, 2).sort(), MISLABELLED.toSorted());
});

void test("without the script everything is there, no control is dead, and links lead to a text and back", async () => {
  const { page } = await open(urls.texts, { javaScriptEnabled: false });
  assert.equal(await page.locator(".listing tbody tr:visible").count(), ROWS);
  assert.equal(await page.locator("article:visible").count(), ROWS);
  assert.equal(await page.locator("input:visible, select:visible, button:visible").count(), 0);
  await page.getByRole("link", { name: "new-30", exact: true }).click();
  const heading = page.locator("article:target h1");
  assert.equal(await heading.textContent(), "new-30");
  assert.ok(Math.abs((await heading.boundingBox())?.y ?? Infinity) < 200);
  await page.locator("article:target").getByRole("link", { name: "Index" }).click();
  assert.equal(await page.locator("a:target").textContent(), "new-30");
});
