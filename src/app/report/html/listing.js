// Sorts and filters the listing. The page is complete without this.
"use strict";
{
  const form = /** @type {HTMLFormElement} */ (document.querySelector(".listing form"));
  const table = /** @type {HTMLTableElement} */ (document.querySelector(".listing table"));
  const status = /** @type {HTMLElement} */ (document.querySelector(".listing [role=status]"));
  const body = /** @type {HTMLTableSectionElement} */ (table.tBodies[0]);
  const headings = [...table.querySelectorAll("th")];
  const rows = [...body.rows];
  const collator = new Intl.Collator(undefined, { numeric: true });

  /** @type {(row: HTMLTableRowElement, column: number) => string} */
  const keyOf = (row, column) => row.cells[column]?.dataset.key ?? "";

  /** @type {(row: HTMLTableRowElement, filter: HTMLInputElement | HTMLSelectElement) => boolean} */
  const passes = (row, { name, value, dataset }) => {
    const column = Number(dataset.column);
    if (name === "find") return (row.cells[column]?.textContent ?? "").toLowerCase().includes(value.toLowerCase());
    if (name === "is") return keyOf(row, column) === value;
    // As it is shown. An empty cell is in no range.
    const number = Math.round(parseFloat(keyOf(row, column)));
    return name === "least" ? number >= Number(value) : number <= Number(value);
  };

  const filter = () => {
    const filters = [...form.querySelectorAll("input"), ...form.querySelectorAll("select")].filter((own) => own.value);
    for (const row of rows) {
      row.hidden = !filters.every((own) => passes(row, own));
      // A text goes with its row, so that only the chosen ones are scrolled through and printed.
      const text = document.getElementById(row.querySelector("a")?.hash.slice(1) ?? "");
      if (text) text.hidden = row.hidden;
    }
    const shown = rows.filter((row) => !row.hidden).length;
    status.textContent = filters.length ? `Showing ${shown} of ${rows.length}.` : "";
  };

  /** @type {(heading: HTMLTableCellElement) => void} */
  const sort = (heading) => {
    const way = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    const isNumber = heading.classList.contains("number");
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", way > 0 ? "ascending" : "descending");
    // Equal rows keep their order, so one sort can refine another. Empty cells go last.
    rows.sort((first, second) => {
      const [a, b] = [keyOf(first, heading.cellIndex), keyOf(second, heading.cellIndex)];
      if (!a || !b) return Number(!a) - Number(!b);
      return way * (isNumber ? Number(a) - Number(b) : collator.compare(a, b));
    });
    const sorted = document.createDocumentFragment();
    for (const row of rows) sorted.append(row);
    body.append(sorted);
  };

  for (const heading of headings.filter((own) => !own.classList.contains("picture"))) {
    const button = document.createElement("button");
    button.append(...heading.childNodes);
    button.title = "Sort by this column";
    button.addEventListener("click", () => sort(heading));
    heading.append(button);
  }
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector("button")?.addEventListener("click", () => {
    form.reset();
    filter();
  });
  // On a long page, texts are still arriving when the filters can first be used.
  document.addEventListener("DOMContentLoaded", filter);
  form.hidden = false;
}
