// An answer's sentences, coloured by their verdicts, and the evidence for the one that is chosen.
import { byId, capital, make, scrollWithin } from "../shared/dom.js";
import { unitOffsets } from "../shared/offsets.js";
import { reasonList } from "../shared/reasons.js";

// Of a long source, this much is shown on each side of the evidence.
const AROUND_CHARACTERS = 3000;
const MEANINGS = {
  supported: "The source says so.",
  contradicted: "The source says otherwise.",
  unsupported: "The source doesn't say so. Its nearest passage is marked.",
};

/** Shows the sentences, with the worst chosen. */
export function showSentences(sentences, source, claim) {
  const offset = unitOffsets(source);
  const box = byId("check-sentences");
  const choose = (chosen) => {
    controls.forEach((control, i) => control.setAttribute("aria-pressed", i === chosen));
    showEvidence(sentences[chosen], source, offset(sentences[chosen].evidence_start));
  };
  const controls = sentences.map((sentence, i) => sentenceControl(sentence, () => choose(i)));
  box.replaceChildren();
  let position = 0;
  sentences.forEach(({ text }, i) => {
    // Whatever stands between the sentences, such as a list's marks, stays as it was typed.
    const start = claim.indexOf(text, position);
    box.append(start < 0 ? " " : claim.slice(position, start), controls[i]);
    if (start >= 0) position = start + text.length;
  });
  const firsts = ["contradicted", "unsupported"].map((verdict) => sentences.findIndex((found) => found.verdict === verdict));
  choose(firsts.find((first) => first >= 0) ?? 0);
}

/** A button that wraps as text does, which a <button> can't. */
function sentenceControl({ text, verdict }, choose) {
  const control = make("span", `claim ${verdict}`, text, make("span", "unseen", ` (${verdict})`));
  control.tabIndex = 0;
  control.setAttribute("role", "button");
  control.addEventListener("click", choose);
  control.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    choose();
  });
  return control;
}

function showEvidence(sentence, source, start) {
  const { verdict, support, evidence } = sentence;
  const end = start + evidence.length;
  const [from, to] = [Math.max(start - AROUND_CHARACTERS, 0), end + AROUND_CHARACTERS];
  const mark = make("mark", "", source.slice(start, end));
  const box = byId("check-source");
  box.replaceChildren(from ? "… " : "", source.slice(from, start), mark, source.slice(end, to), to < source.length ? " …" : "");
  scrollWithin(box, mark);
  const tag = make("span", `tag ${verdict}`, capital(verdict));
  byId("check-detail").replaceChildren(tag, MEANINGS[verdict], reasonList(sentence), make("small", "", `support ${support.toFixed(2)}`));
}
