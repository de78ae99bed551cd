// A skeleton as a reader sees it. The model splits "can't" and a joined emoji; a reader doesn't.
import { unitOffsets } from "../shared/offsets.js";

const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });
const sentences = new Intl.Segmenter("en", { granularity: "sentence" });

/**
 * units: what is drawn as one word, each with `start`, `end`, `sentence`, its `words` and `roles`.
 * unitOf: the unit for each of the model's words.
 */
export function read({ text, words }) {
  const offset = unitOffsets(text);
  const characters = graphemes.segment(text);
  const sentenceStarts = Array.from(sentences.segment(text), ({ index }) => index);
  const units = [];
  let sentence = 0;
  const unitOf = words.map((word, i) => {
    const start = characters.containing(offset(word.start)).index;
    const last = characters.containing(offset(word.end) - 1);
    while (sentenceStarts[sentence + 1] <= start) sentence++;
    if (!continues(text, units.at(-1), start)) units.push({ start, sentence, words: [], roles: [] });
    const unit = units.at(-1);
    unit.end = last.index + last.segment.length;
    unit.words.push(i);
    if (word.in_skeleton && !unit.roles.includes(word.role)) unit.roles.push(word.role);
    return unit;
  });
  return { text, units, unitOf };
}

/** Whether the word at `start` is in the unit's last character, or goes on with its letters. */
function continues(text, unit, start) {
  if (!unit || start > unit.end) return false;
  return start < unit.end || /^\p{L}['’‘ʼ`´]?\p{L}/u.test(text.slice(start - 1, start + 2));
}

/** The units that hold these words, in order and once each. */
export function unitsAt(reading, words) {
  return [...new Set(words.toSorted((i, j) => i - j).map((i) => reading.unitOf[i]))];
}

/** The units as [start, end] spans, with neighbours joined. */
export function runs(units) {
  const spans = [];
  units.forEach((unit, i) => {
    if (i && units[i - 1].words.at(-1) + 1 === unit.words[0]) spans.at(-1)[1] = unit.end;
    else spans.push([unit.start, unit.end]);
  });
  return spans;
}
