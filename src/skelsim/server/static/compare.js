import { latest, post } from "./api.js";
import { drawSkeletons } from "./diagram.js";
import { byId, capital, make, say } from "./dom.js";

const EXAMPLES = {
  "Swapped roles": ["The tenant sued the landlord in March.", "The landlord sued the tenant in March."],
  "Passive voice": ["The tenant sued the landlord.", "The landlord was sued by the tenant."],
  Negation: ["The warranty covers water damage.", "The warranty does not cover water damage."],
  Opposites: ["Lock the back door.", "Unlock the back door."],
  Numbers: ["Send $250 to my savings account.", "Send $2,500 to my savings account."],
  Paraphrase: ["How do I reset my password?", "How can I reset my password?"],
};
const TYPING_PAUSE_MS = 120;
const fields = [byId("a"), byId("b")];
const note = byId("compare-note");
const nextSignal = latest();
let timer;

async function compare() {
  const signal = nextSignal();
  const [a, b] = fields.map((field) => field.value);
  for (const button of byId("examples").querySelectorAll("button")) {
    const pair = EXAMPLES[button.textContent];
    button.setAttribute("aria-pressed", pair[0] === a && pair[1] === b);
  }
  if (!a.trim() || !b.trim()) {
    byId("result").hidden = true;
    return say(note, ["Type a sentence in each box."]);
  }
  try {
    const answer = await (await post("v1/compare", { a, b, skeletons: true }, signal)).json();
    say(note, answer.warnings, "warning");
    show(answer);
  } catch (error) {
    if (signal.aborted) return;
    byId("result").hidden = true;
    say(note, [error.message], "error");
  }
}

function show(answer) {
  const { score, same, verdict, reasons } = answer;
  byId("result").hidden = false;
  byId("score").textContent = score.toFixed(2);
  byId("score-bar").style.width = `${score * 20}%`;
  byId("verdict-box").hidden = byId("reasons-box").hidden = !verdict;
  if (verdict) {
    byId("verdict").textContent = capital(verdict);
    byId("verdict").className = verdict;
    byId("same").textContent = `${percent(same)} chance of the same meaning`;
    const items = reasons.length ? reasons.map(reasonItem) : [make("li", "none", "Nothing that matters")];
    byId("reasons").replaceChildren(...items);
  }
  drawSkeletons(answer);
}

function percent(chance) {
  if (chance < 0.01) return "Under 1%";
  return chance > 0.99 && chance < 1 ? "Over 99%" : `${Math.round(chance * 100)}%`;
}

function reasonItem({ kind, a, b }) {
  const side = (words) => (words ? make("bdi", "", words) : make("span", "none", "nothing"));
  const change = make("span", "", side(a), make("span", "arrow", " → "), side(b));
  return make("li", "", make("span", "kind", kind), " ", change);
}

function fill(pair) {
  fields.forEach((field, side) => (field.value = pair[side]));
  compare();
}

for (const field of fields) {
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(compare, TYPING_PAUSE_MS);
  });
}
for (const [name, pair] of Object.entries(EXAMPLES)) {
  const button = make("button", "", name);
  button.addEventListener("click", () => fill(pair));
  byId("examples").append(button);
}
document.addEventListener("key", compare);
fill(Object.values(EXAMPLES)[0]);
