// Adds faces, sorting and search to a report's table of cards, which can be read without them.

import { changed, h, render } from "../dom.js";
import { drawCard } from "../pieces/cards.js";

const LONG = 20; // A table with more rows starts with only its first few, and the marked ones.
const FIRST_FEW = 10;
const names = new Intl.Collator(undefined, { numeric: true });

/**
 * @param {Element} figure
 * @param {Game} game
 */
export function enhanceCardTable(figure, game) {
  const table = /** @type {HTMLTableElement} */ (figure.querySelector("table"));
  const rows = [...table.tBodies[0].rows];
  const showRows = rows.length > LONG ? addSearch(table) : () => {};
  for (const cell of table.querySelectorAll("[data-card]")) {
    cell.firstElementChild?.classList.add("unseen");
    const holder = cell.appendChild(document.createElement("div"));
    render(holder, drawCard(game, cell.getAttribute("data-card")));
  }
  figure.classList.add("drawn");
  for (const heading of table.rows[0].cells) {
    if (!heading.dataset.first) continue;
    const onclick = () => {
      sortBy(table, heading, rows);
      showRows();
    };
    render(heading, h("button", { type: "button", onclick }, heading.textContent));
  }
}

/**
 * Rows with no figure go last whichever way it is sorted, and ties stay in order of worth.
 * @param {HTMLTableElement} table
 * @param {HTMLTableCellElement} heading
 * @param {HTMLTableRowElement[]} rows
 */
function sortBy(table, heading, rows) {
  const was = heading.getAttribute("aria-sort");
  const isAscending = was ? was === "descending" : heading.dataset.first === "ascending";
  for (const other of table.rows[0].cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", isAscending ? "ascending" : "descending");
  const sign = isAscending ? 1 : -1;
  const sorted = [...rows].sort((first, second) => {
    const [a, b] = [first, second].map((row) => row.cells[heading.cellIndex].dataset);
    if (a.name && b.name) return sign * names.compare(a.name, b.name);
    if (!a.value || !b.value) return Number(!a.value) - Number(!b.value);
    return sign * (Number(a.value) - Number(b.value));
  });
  table.tBodies[0].append(...sorted);
}

/**
 * Returns a function that works out again which rows to show.
 * @param {HTMLTableElement} table
 */
function addSearch(table) {
  const [above, below] = [document.createElement("div"), document.createElement("div")];
  table.before(above);
  table.after(below);
  const wordsOf = (/** @type {HTMLTableRowElement} */ row) =>
    [...row.querySelectorAll(".face > small, th")].map((part) => part.textContent).join(" ");
  let [query, showsAll] = ["", false];

  function showRows() {
    const rows = [...table.tBodies[0].rows];
    const wanted = query.trim().toLowerCase();
    const shown = rows.filter((row, place) =>
      wanted
        ? wordsOf(row).toLowerCase().includes(wanted)
        : showsAll || place < FIRST_FEW || row.matches(".flaw, .inconclusive"),
    );
    for (const row of rows) row.classList.toggle("left-out", !shown.includes(row));
    const oninput = changed((input) => search(input.value));
    const label = "Find by name or text";
    const box = { type: "search", "aria-label": label, placeholder: label, value: query, oninput };
    render(above, h("input", box));
    render(
      below,
      h(
        "p.more",
        {},
        h("span.faint", { role: "status" }, `Showing ${shown.length} of ${rows.length}.`),
        !wanted &&
          h("button", { type: "button", onclick: toggle }, showsAll ? "Show fewer" : "Show all"),
      ),
    );
  }

  /** @param {string} text */
  function search(text) {
    query = text;
    showRows();
  }

  function toggle() {
    showsAll = !showsAll;
    showRows();
    if (!showsAll) below.scrollIntoView({ block: "nearest" });
  }

  // A finding's link can't lead to a row that a search has hidden.
  for (const link of document.querySelectorAll(".findings a")) {
    link.addEventListener("click", () => search(""));
  }
  showRows();
  return showRows;
}
