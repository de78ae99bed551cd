// Check: whether a source supports an answer.
import { byId, counted, number, reveal, say, setStale } from "../shared/dom.js";
import { LongText } from "../shared/long-text.js";
import { enter } from "../shared/memory.js";
import { Task } from "../shared/task.js";
import { onDropped } from "../shared/uploads.js";
import { showSentences } from "./evidence.js";

const EXAMPLE = [
  "The museum opens at nine on weekdays. Tickets cost $12, and children under six enter for free. " +
    "Photography is not allowed in the galleries. The café is on the second floor.",
  "The museum opens at nine on weekdays. Photography is allowed in the galleries. The gift shop sells postcards.",
];
const VERDICTS = ["supported", "contradicted", "unsupported"];
const NAMES = { "sources[0]": "The source", "claims[0]": "The answer" };
const boxes = [new LongText(byId("source")), new LongText(byId("claim"))];
const form = byId("check-form");
const note = byId("check-note");
const result = byId("check-result");
const task = new Task(note, form.querySelector(".primary"));

function check() {
  if (task.busy) return;
  const [source, claim] = boxes.map((box) => box.value);
  if (!source.trim() || !claim.trim()) return say(note, ["Give both a source and an answer."], "error");
  const work = async (ask) => {
    const { results, warnings } = await ask("v1/check", { body: { sources: [source], claims: [claim] } });
    const { sentences } = results[0];
    byId("check-summary").textContent = summary(sentences);
    result.hidden = false;
    showSentences(sentences, source, claim);
    reveal(result);
    return warnings;
  };
  task.run("Checking", work, { names: NAMES, advice: "Check a part at a time." });
}

function summary(sentences) {
  const counts = VERDICTS.map((verdict) => [sentences.filter((found) => found.verdict === verdict).length, verdict]);
  const found = counts.filter(([count]) => count).map(([count, verdict]) => `${number(count)} ${verdict}`);
  return [counted(sentences.length, "sentence"), ...found].join(" · ");
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  check();
});
form.addEventListener("input", ({ target }) => {
  if (target.type === "file") return;
  task.stop();
  setStale(result, true);
});
byId("check-example").addEventListener("click", () => {
  boxes.forEach((box, side) => enter(box.field, EXAMPLE[side]));
  check();
});
onDropped(byId("check-view"), ([file]) => boxes[0].open(file), boxes[0].field);
