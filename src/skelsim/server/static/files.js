import { latest, post } from "./api.js";
import { byId, say } from "./dom.js";
import { showTable, sortedRows } from "./table.js";

const note = byId("file-note");
const nextSignal = latest();
let file, result;

/** Send the file to a route, and hand its answer to `show`. */
async function send(route, choices, doing, show) {
  const signal = nextSignal();
  const sheet = byId("sheet").value;
  const query = new URLSearchParams({ name: file.name, ...(sheet && { sheet }), ...choices });
  byId("table-box").hidden = true;
  say(note, [doing], "busy");
  try {
    const answer = await (await post(`v1/files/${route}?${query}`, file, signal)).json();
    say(note, answer.warnings.map(inPageWords), "warning");
    show(answer);
    byId("table-box").hidden = false;
  } catch (error) {
    if (!signal.aborted) say(note, [inPageWords(error.message)], "error");
  }
}

/** The server knows the file under a name of its own, and the choices as the command's flags. */
const inPageWords = (message) =>
  message
    .replace(/^upload[.a-z]*/, () => file.name)
    .replace(/first is row \d+/, "$& of the file")
    .replace("with --sheet", "under Sheet");

function choose(chosen) {
  if (!chosen) return;
  file = chosen;
  byId("sheet").value = "";
  byId("job").hidden = true;
  byId("file-name").textContent = file.name;
  byId("file-about").textContent = "Drop or choose another file to replace it.";
  byId("sheet-box").hidden = !/\.(xls[xbm]?|ods)$/i.test(file.name);
  preview();
}

function preview() {
  send("preview", {}, "Reading the file…", ({ columns, rows, total, pair, text }) => {
    const [a, b] = pair ?? [1, Math.min(2, columns.length)];
    for (const [id, chosen] of Object.entries({ "column-a": a, "column-b": b, column: text ?? a })) {
      byId(id).replaceChildren(...columns.map((name, i) => new Option(name || `(column ${i + 1})`)));
      byId(id).selectedIndex = chosen - 1;
    }
    byId("job-kind").value = !pair && text ? "dedupe" : "score";
    showChoices();
    byId("job").hidden = false;
    byId("downloads").hidden = true;
    byId("summary").textContent = `${counted(total, "row")}${total > rows.length ? ", starting with" : ""}`;
    showTable(columns, rows, 0);
  });
}

function run(event) {
  event.preventDefault();
  const job = byId("job-kind").value;
  const position = (id) => byId(id).selectedIndex;
  const choices = job === "score" ? { a: position("column-a"), b: position("column-b") } : { column: position("column") };
  const added = job === "score" ? 4 : 3;
  send(job, named(choices), job === "score" ? "Scoring…" : "Looking for duplicates…", ({ columns, rows }) => {
    result = { job, columns };
    const count = (name, test) => rows.filter((row) => test(row[columns.lastIndexOf(name)])).length;
    const found =
      job === "score"
        ? ["same", "different"].map((verdict) => `${count("verdict", (cell) => cell === verdict).toLocaleString("en")} ${verdict}`)
        : [counted(count("duplicate_of", (cell) => cell !== null), "duplicate")];
    byId("summary").textContent = [counted(rows.length, "row"), ...found, "click a heading to sort"].join(" · ");
    byId("downloads").hidden = false;
    showTable(columns, rows, added);
  });
}

/** A column goes by its number, unless another column has that number for a name. */
function named(positions) {
  const names = [...byId("column").options].map((option) => option.textContent);
  const choice = (i) => (names.some((name) => name.trim() === `${i + 1}`) ? names[i] : i + 1);
  return Object.fromEntries(Object.entries(positions).map(([flag, i]) => [flag, choice(i)]));
}

async function download({ target }) {
  const { format } = target.dataset;
  if (!format) return;
  try {
    const grid = { columns: result.columns, rows: sortedRows() };
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await post(`v1/files/export?format=${format}`, grid)).blob());
    link.download = `${file.name.replace(/\.[^.]*(\.gz)?$/, "")}-${result.job}.${format}`;
    link.click();
    URL.revokeObjectURL(link.href);
  } catch (error) {
    say(note, [error.message], "error");
  }
}

function showChoices() {
  for (const label of document.querySelectorAll("[data-job]")) {
    label.hidden = label.dataset.job !== byId("job-kind").value;
  }
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

byId("file").addEventListener("change", ({ target }) => {
  choose(target.files[0]);
  // Otherwise choosing the same file again, after editing it, would do nothing.
  target.value = "";
});
byId("sheet").addEventListener("change", preview);
byId("job-kind").addEventListener("change", showChoices);
byId("job").addEventListener("submit", run);
byId("downloads").addEventListener("click", download);
document.addEventListener("key", () => file && byId("job").hidden && preview());
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    byId("drop").classList.toggle("over", type === "dragover");
    if (type !== "drop") return;
    choose(event.dataTransfer.files[0]);
    byId("files").scrollIntoView();
  });
}
