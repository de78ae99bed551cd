// Two versions side by side: a row for each change, and one for what lies unchanged between them.
import { button, counted, make } from "../shared/dom.js";
import { unitOffsets } from "../shared/offsets.js";
import { reasonList } from "../shared/reasons.js";

const OF_MEANING = ["changed", "added", "removed"];
// A longer unchanged stretch is folded.
const SHOWN_CHARACTERS = 240;

export const changesMeaning = ({ kind }) => OF_MEANING.includes(kind);

/** The rows, in the new version's order. `placers` tell where a location is in each version's file. */
export function stretches(changes, texts, placers) {
  const rows = [make("div", "stretch heads", make("span", "caption", "Old"), make("span", "caption", "New"))];
  const [before, after] = ["old_at", "new_at"].map((side, i) => untouched(texts[i], changes.map((change) => change[side])));
  let shown = 0;
  const unchangedUpTo = (count) => {
    if (count > shown) rows.push(unchanged(after.words.slice(shown, count).join("").trim()));
    shown = Math.max(shown, count);
  };
  for (const change of changes) {
    unchangedUpTo(change.new_at ? after.counts.get(change.new_at) : before.counts.get(change.old_at));
    rows.push(changed(change, placers));
  }
  unchangedUpTo(after.words.length);
  return rows;
}

/**
 * A version's `words` that are in no change, and for each change's location, the `counts` of those
 * before it. Both versions have the same such words, so a count is a place in either.
 */
function untouched(text, locations) {
  const offset = unitOffsets(text);
  const words = [];
  const counts = new Map();
  let position = 0;
  const takeUpTo = (end) => {
    for (const [word] of text.slice(position, end).matchAll(/\S+\s*/g)) words.push(word.replace(/\S$/, "$& "));
  };
  for (const location of locations.filter(Boolean).sort((x, y) => x.start - y.start)) {
    takeUpTo(offset(location.start));
    counts.set(location, words.length);
    position = offset(location.end);
  }
  takeUpTo(text.length);
  return { words, counts };
}

function unchanged(text) {
  const sides = (shown) => [make("p", "prose", shown), make("p", "prose", shown)];
  const row = make("div", "stretch unchanged");
  const unfold = () => {
    row.replaceChildren(...sides(text));
    row.tabIndex = -1;
    row.focus({ preventScroll: true });
  };
  if (text.length <= SHOWN_CHARACTERS) row.append(...sides(text));
  else row.append(button(`Show ${counted(text.split(/\s+/).length, "unchanged word")}`, unfold));
  return row;
}

function changed(change, placers) {
  const { kind, direction, moved, segments } = change;
  const side = (own, tag, other) => {
    const shown = segments.filter((segment) => segment.kind !== other);
    return make("p", "prose", ...shown.flatMap(({ kind, text }) => (kind === own ? marked(tag, text) : text)));
  };
  const notes = [direction && `The new text ${direction === "contradicts" ? "contradicts the old" : direction}`];
  notes.push(moved && kind !== "moved" && "It also moved");
  const place = change.new_at ? placeWords(placers[1](change.new_at)) : `old ${placeWords(placers[0](change.old_at))}`;
  const about = make("div", "about", make("span", "tag", kind), " ", notes.filter(Boolean).join(". "));
  about.append(reasonList(change), make("small", "", place));
  const row = make("div", `stretch ${kind}`, about, side("removed", "del", "added"), side("added", "ins", "removed"));
  row.classList.toggle("of-meaning", changesMeaning(change));
  row.tabIndex = -1;
  return row;
}

/** The spaces around the words stay outside the mark. */
function marked(tag, text) {
  const words = text.trim();
  const start = text.indexOf(words);
  return [text.slice(0, start), make(tag, "", words), text.slice(start + words.length)];
}

function placeWords({ heading, line, page }) {
  return [line && `line ${line}`, page && `page ${page}`, heading].filter(Boolean).join(", ");
}
