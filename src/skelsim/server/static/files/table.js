// A table of rows: sortable, and shown a page at a time.
import { button, byId, make, number, shortened } from "../shared/dom.js";
import { byValues } from "./sorting.js";

const PAGE_ROWS = 100;
// One long text would otherwise make its row taller than the table.
const CELL_CHARACTERS = 120;
const table = byId("table");
let columns, order, listed;

/** A cell is text, or for a number or a date `{text, value, format}`. */
export const cellText = (cell) => cell?.text ?? cell ?? "";

export function textCell(text, className = "") {
  const short = shortened(text, CELL_CHARACTERS);
  const shown = new Text(short);
  const cell = make("td", `${className}${text.length > 24 ? " long" : ""}`, shown);
  const toggle = ({ target }) => {
    const opening = shown.data === short;
    shown.data = opening ? text : short;
    target.textContent = opening ? "Less" : "More";
    target.setAttribute("aria-expanded", opening);
  };
  if (short !== text) cell.append(" ", button("More", toggle, "unfold"));
  return cell;
}

/** The table's columns for a file's own. */
export function inputColumns({ columns, rows }) {
  return columns.map((name, j) => ({
    name: name.trim() || `(column ${j + 1})`,
    value: (i) => rows[i][j]?.value ?? rows[i][j],
    cell: (i) => textCell(cellText(rows[i][j])),
  }));
}

/** Each column has a `name`, and gives a row's `value` to sort by and its `cell`. */
export function showTable(shown, count, { keep, sortedBy } = {}) {
  const position = { name: "#", value: (i) => i, cell: (i) => Object.assign(make("th", "", `${i + 1}`), { scope: "row" }) };
  columns = [position, ...shown];
  order = [...Array(count).keys()];
  const headings = columns.map((column, j) => {
    const heading = make("th", "", button(column.name, () => sortBy(j)));
    heading.scope = "col";
    return heading;
  });
  table.replaceChildren(make("thead", "", make("tr", "", ...headings)), make("tbody"));
  table.parentNode.scrollTo(0, 0);
  if (sortedBy) sort(columns.indexOf(sortedBy), 1);
  listRows(keep);
}

/** Every row's position, in the order shown, whether the row is listed or not. */
export const sortedOrder = () => order;

/** List only the rows that pass `keep`. They stay listed, even if a change makes them fail it. */
export function listRows(keep = () => true) {
  listed = new Set(order.filter(keep));
  draw(PAGE_ROWS);
}

/** Draw the same rows again, after their cells have changed. */
export const redraw = () => draw(table.tBodies[0].rows.length);

function sortBy(j) {
  sort(j, table.rows[0].cells[j].getAttribute("aria-sort") === "ascending" ? -1 : 1);
  draw(PAGE_ROWS);
}

function sort(j, sign) {
  const headings = [...table.rows[0].cells];
  for (const heading of headings) heading.removeAttribute("aria-sort");
  headings[j].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  order.sort(byValues(Array.from(order, (_, i) => columns[j].value(i)), sign));
}

function draw(most) {
  const rows = order.filter((i) => listed.has(i)).slice(0, most);
  table.tBodies[0].replaceChildren(...rows.map((i) => make("tr", "", ...columns.map((column) => column.cell(i)))));
  byId("more").hidden = rows.length === listed.size;
  byId("shown").textContent =
    rows.length < order.length ? `Showing ${number(rows.length)} of ${number(order.length)} rows. A download has them all.` : "";
}

byId("more").addEventListener("click", () => {
  const shown = table.tBodies[0].rows.length;
  draw(shown + PAGE_ROWS);
  // The button may be gone now, so the keyboard goes on from the first new row.
  const first = table.tBodies[0].rows[shown].cells[0];
  first.tabIndex = -1;
  first.focus();
});
