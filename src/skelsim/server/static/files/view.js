// Files: preview a table, run a job on it, review the result and download it.
import { byId, counted, reveal, setStale } from "../shared/dom.js";
import { Task } from "../shared/task.js";
import { extension, onChosen, onDropped, snapshot } from "../shared/uploads.js";
import { forgetColumns, jobChoices, offerChoices, offerSheets, readingChoices, resetChoices } from "./choices.js";
import { download, downloading, downloadName } from "./download.js";
import { showReview } from "./review.js";
import { showScores } from "./scores.js";
import { inputColumns, showTable, sortedOrder } from "./table.js";

const DOING = { score: "Scoring", dedupe: "Looking for duplicates", group: "Grouping" };
const ADVICE = "Correct the file, and open it again.";
const task = new Task(byId("file-note"), byId("run"));
const box = byId("table-box");
const slider = byId("threshold");
let file, content;
/** What is shown: its `query`, `threshold` and `view`, and the answers so far by threshold. */
let result = null;
let unsaved = false;

const address = (route, query) => `v1/files/${route}?${new URLSearchParams({ name: extension(file), ...query })}`;
const mayDiscard = () => !unsaved || confirm("Your decisions by hand are not downloaded yet. Discard them?");

function choose(chosen) {
  if (!mayDiscard()) return;
  [file, content] = [chosen, null];
  byId("file-name").textContent = file.name;
  byId("file-about").textContent = "Drop or choose another file to replace it.";
  resetChoices();
  preview();
}

function preview() {
  clearResult();
  forgetColumns();
  const work = async (ask) => {
    const chosen = file;
    const read = content ?? (await snapshot(chosen, ask));
    if (chosen !== file) return;
    content = read;
    const answer = await ask(address("preview", readingChoices()), { body: content });
    const { rows, total } = answer;
    offerChoices(answer);
    showTable(inputColumns(answer), rows.length);
    byId("summary").textContent = `${counted(total, "row")}${total > rows.length ? ", starting with" : ""}`;
    box.hidden = false;
    return answer.warnings;
  };
  const onFailure = (failure) => {
    if (!(failure.sheets?.length > 1)) return;
    offerSheets(failure.sheets, byId("sheet").value);
    failure.message += " Or choose another under Sheet.";
  };
  task.run("Reading the file", work, { names: { upload: file.name }, advice: ADVICE, onFailure });
}

function clearResult() {
  [result, unsaved] = [null, false];
  downloading.stop();
  setStale(box, false);
  box.hidden = byId("downloads").hidden = byId("review-tools").hidden = true;
}

function run(event) {
  event.preventDefault();
  if (task.busy || !mayDiscard()) return;
  const query = { ...readingChoices(), ...jobChoices() };
  const work = async (ask) => {
    const answer = await ask(address("review", query), { body: content });
    const { job } = query;
    clearResult();
    const view = job === "score" ? showScores(answer) : showReview(job, answer, changed);
    result = { query, view, answers: new Map([[answer.threshold, answer]]) };
    byId("downloads").hidden = false;
    byId("review-tools").hidden = job === "score";
    byId("kept-only-box").hidden = job !== "dedupe";
    if (job !== "score") showThreshold((result.threshold = answer.threshold));
    changed();
    reveal(box);
    return answer.warnings;
  };
  task.run(DOING[query.job], work, { names: { upload: file.name }, advice: ADVICE });
}

function changed() {
  byId("summary").textContent = result.view.summary();
  unsaved = result.view.hasDecisions?.() ?? false;
  downloading.stop();
}

function showThreshold(threshold) {
  slider.value = threshold;
  byId("threshold-value").textContent = threshold.toFixed(2);
}

/** Another threshold keeps other rows, which then have other matches: so the job runs again. */
function rethreshold() {
  const threshold = slider.valueAsNumber;
  const { query, answers, view } = result;
  const work = async (ask) => {
    showThreshold(threshold);
    if (!answers.has(threshold)) {
      answers.set(threshold, await ask(address("review", { ...query, threshold, rows: false }), { body: content }));
    }
    result.threshold = threshold;
    view.update(answers.get(threshold).findings);
    return answers.get(threshold).warnings;
  };
  const onFailure = () => showThreshold(result.threshold);
  task.run(DOING[query.job], work, { names: { upload: file.name }, advice: ADVICE, onFailure });
}

/** A result for other choices than the form's is marked, until they are chosen again. */
function rechosen() {
  if (task.busy) task.stop();
  if (!result) return;
  if (result.threshold) showThreshold(result.threshold);
  setStale(box, JSON.stringify(result.query) !== JSON.stringify({ ...readingChoices(), ...jobChoices() }));
}

function reread({ target }) {
  if (!mayDiscard()) {
    target.value = result.query[target.id === "sheet" ? "sheet_number" : "header"];
    return;
  }
  if (target.id === "sheet") byId("header").replaceChildren();
  preview();
}

async function save({ target }) {
  const { format } = target.dataset;
  if (!format || downloading.busy) return;
  const sheet = byId("sheet").length > 1 && byId("sheet").selectedOptions[0].text;
  const name = downloadName(file.name, sheet, result.query.job, format);
  if (await download(result.view.grid(sortedOrder()), name, format)) unsaved = false;
}

onChosen(byId("file"), choose);
onDropped(
  document,
  ([dropped]) => {
    location.hash = "files";
    choose(dropped);
  },
  byId("drop"),
);
for (const id of ["sheet", "header"]) byId(id).addEventListener("change", reread);
for (const id of ["job-kind", "column-a", "column-b", "column"]) byId(id).addEventListener("change", rechosen);
byId("job").addEventListener("submit", run);
slider.addEventListener("input", () => showThreshold(slider.valueAsNumber));
slider.addEventListener("change", rethreshold);
byId("downloads").addEventListener("click", save);
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
