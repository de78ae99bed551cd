// A file's rows: sortable, and shown a page at a time.
import { byId, make } from "./dom.js";

const PAGE_ROWS = 100;
const collator = new Intl.Collator("en", { numeric: true });
let rows, order, firstAdded;

/** The last `added` columns are the job's. */
export function showTable(columns, cells, added) {
  rows = cells;
  order = [...rows.keys()];
  firstAdded = columns.length - added;
  const headings = ["#", ...columns].map((name, i) => {
    const heading = make("th", i > firstAdded ? "added" : "", make("button", "", name || "(no name)"));
    heading.scope = "col";
    heading.firstChild.addEventListener("click", () => sortBy(heading, i - 1));
    return heading;
  });
  byId("table").replaceChildren(make("thead", "", make("tr", "", ...headings)), make("tbody"));
  showMore();
}

export const sortedRows = () => order.map((i) => rows[i]);

function sortBy(heading, column) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const cells = rows.map((row, i) => (column < 0 ? i : (row[column] ?? "")));
  const numeric = cells.every((cell) => !Number.isNaN(Number(cell)));
  const compare = numeric ? (x, y) => x - y : collator.compare;
  // Empty cells go last either way.
  order.sort((i, j) => (cells[i] === "") - (cells[j] === "") || sign * compare(cells[i], cells[j]) || i - j);
  byId("table").tBodies[0].replaceChildren();
  showMore();
}

function showMore() {
  const body = byId("table").tBodies[0];
  const names = [...byId("table").rows[0].cells].slice(1).map((heading) => heading.textContent);
  for (const i of order.slice(body.rows.length, body.rows.length + PAGE_ROWS)) {
    const cells = rows[i].map((cell, j) => (j < firstAdded ? inputCell(cell) : addedCell(cell, names[j])));
    body.append(make("tr", "", make("th", "", `${i + 1}`), ...cells));
  }
  byId("more-box").hidden = body.rows.length === rows.length;
  byId("shown").textContent = `Showing ${body.rows.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
}

const inputCell = (text) => make("td", text.length > 24 ? "long" : "", text);

function addedCell(cell, name) {
  if (cell === null) return make("td", "added");
  if (name === "verdict") return make("td", "added", make("span", cell, cell));
  const digits = { score: 2, same: 3 }[name];
  return make("td", name === "reasons" ? "added long" : "added", digits ? cell.toFixed(digits) : `${cell}`);
}

byId("more").addEventListener("click", showMore);
