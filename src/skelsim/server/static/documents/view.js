// Documents: the edits between two versions, and a way from one change of meaning to the next.
import { byId, counted, fillWith, number, reveal, say, scrollWithin, setStale } from "../shared/dom.js";
import { LongText } from "../shared/long-text.js";
import { enter } from "../shared/memory.js";
import { Task } from "../shared/task.js";
import { onDropped } from "../shared/uploads.js";
import { changesMeaning, stretches } from "./stretches.js";

const EXAMPLE = [
  `Payment

Invoices are due within 30 days. The supplier may charge interest on late payments. Prices include delivery.

Ending the contract

Either party can end the contract in writing. The customer must return the equipment. Deposits are refundable.`,
  `Payment

Invoices are due within 14 days. Interest on late payments may be charged by the supplier. Prices include delivery.

Ending the contract

Either party can end the contract in writing. Deposits are not refundable. Disputes go to arbitration in London.`,
];
const versions = [new LongText(byId("old")), new LongText(byId("new"))];
const form = byId("documents-form");
const note = byId("documents-note");
const result = byId("documents-result");
const task = new Task(note, form.querySelector(".primary"));
let targets = [];
let current = -1;

function findChanges() {
  if (task.busy) return;
  const texts = versions.map((version) => version.value);
  if (!texts.every((text) => text.trim())) return say(note, ["Paste or open a version in each box."], "error");
  const placers = versions.map((version) => version.placer());
  const work = async (ask) => {
    const { changes, warnings } = await ask("v1/diff", { body: { old: texts[0], new: texts[1] } });
    fillWith(byId("changes"), stretches(changes, texts, placers));
    byId("changes-summary").textContent = summary(changes);
    targets = [...byId("changes").querySelectorAll(".of-meaning")];
    current = -1;
    byId("jumps").hidden = !targets.length;
    byId("change-place").textContent = "";
    reveal(result);
    byId("changes").scrollTop = 0;
    return warnings;
  };
  task.run("Comparing the versions", work, { advice: "Compare a part at a time." });
}

function summary(changes) {
  if (!changes.length) return "The two versions have the same words.";
  const ofMeaning = changes.filter(changesMeaning).length;
  const others = ["reworded", "moved"].map((kind) => [changes.filter((change) => change.kind === kind).length, kind]);
  const rest = others.filter(([count]) => count).map(([count, kind]) => `${number(count)} ${kind}`);
  return [ofMeaning ? counted(ofMeaning, "change of meaning", "changes of meaning") : "No change of meaning", ...rest].join(" · ");
}

/** `step` is 1 or -1. After the last comes the first. */
function jump(step) {
  if (!targets.length) return;
  targets[current]?.removeAttribute("aria-current");
  current = (current < 0 && step < 0 ? targets.length - 1 : current + step + targets.length) % targets.length;
  targets[current].setAttribute("aria-current", "true");
  byId("change-place").textContent = `${number(current + 1)} of ${number(targets.length)}`;
  scrollWithin(byId("changes"), targets[current]);
  result.scrollIntoView({ block: "nearest" });
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  findChanges();
});
form.addEventListener("input", ({ target }) => {
  if (target.type === "file") return;
  task.stop();
  setStale(result, true);
});
byId("documents-example").addEventListener("click", () => {
  versions.forEach((version, side) => enter(version.field, EXAMPLE[side]));
  findChanges();
});
byId("next-change").addEventListener("click", () => jump(1));
byId("previous-change").addEventListener("click", () => jump(-1));
result.addEventListener("keydown", ({ key, ctrlKey, metaKey, altKey }) => {
  if (["n", "p"].includes(key) && !(ctrlKey || metaKey || altKey)) jump(key === "n" ? 1 : -1);
});
onDropped(byId("documents-view"), (files) => {
  // Of two files, the one saved first is the old version. One file goes to the first empty box.
  if (files.length === 1) return versions[versions[0].value.trim() ? 1 : 0].open(files[0]);
  files.sort((x, y) => x.lastModified - y.lastModified);
  versions.forEach((version, side) => version.open(files[side]));
}, form);
