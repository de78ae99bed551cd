// The result of dedupe or group: each row beside the text that it matched, and why.
import { byId, counted, make, number } from "../shared/dom.js";
import { reasonList } from "../shared/reasons.js";
import { percent, relationWords } from "../shared/wording.js";
import { decisionCell } from "./decisions.js";
import { dedupeGrid, groupGrid, groupNumbers } from "./grids.js";
import { Merges } from "./merges.js";
import { cellText, inputColumns, listRows, redraw, showTable, textCell } from "./table.js";

const FILTERS = {
  matched: (merges, row) => merges.partner(row) !== null || merges.byHand.has(row),
  merged: (merges, row) => merges.isMerged(row),
  near: (merges, row) => !merges.isMerged(row) && merges.partner(row) !== null,
  byHand: (merges, row) => merges.byHand.has(row),
  all: () => true,
};

/**
 * Show the answer; `onChange` hears of each decision. Gives its `summary()`, its `grid(order)` for
 * a download, and `update(findings)` for another threshold, which keeps the decisions.
 */
export function showReview(job, answer, onChange) {
  const grouping = job === "group";
  const [column] = answer.text_columns;
  const texts = answer.rows.map((cells) => cellText(cells[column - 1]));
  const merges = new Merges();
  merges.setFindings(answer.findings);
  let groups = groupNumbers(merges, texts);
  const changed = (draw = redraw) => {
    groups = groupNumbers(merges, texts);
    draw();
    onChange();
  };
  const others = inputColumns(answer);
  const [text] = others.splice(column - 1, 1);
  const group = {
    name: "Group",
    // Within a group, its example comes first.
    value: (row) => groups[row] && groups[row] + (merges.isMerged(row) ? 0.5 : 0),
    cell: (row) => make("td", "added", ...groupLabel(merges, row, groups[row])),
  };
  const ours = [
    { name: "Matched text", value: (row) => texts[merges.partner(row)], cell: (row) => matchCell(merges, row, texts) },
    {
      name: "Why",
      value: (row) => merges.comparison(row, merges.partner(row))?.[grouping ? "score" : "same"],
      cell: (row) => whyCell(merges, row, grouping),
    },
    { name: "Decision", value: (row) => merges.isMerged(row), cell: (row) => decisionCell(row, merges, texts, changed) },
  ];
  const keep = (row) => FILTERS[byId("filter").value](merges, row);
  byId("filter").value = !grouping && answer.findings.some(Boolean) ? "matched" : "all";
  byId("filter").onchange = () => listRows(keep);
  showTable([...(grouping ? [group] : []), text, ...ours, ...others], texts.length, { keep, sortedBy: grouping && group });
  return {
    hasDecisions: () => merges.byHand.size > 0,
    summary: () => summary(merges, grouping && groups),
    grid: (order) => (grouping ? groupGrid(answer, merges, texts, order) : dedupeGrid(answer, merges, texts, order)),
    update(findings) {
      merges.setFindings(findings);
      changed(() => listRows(keep));
    },
  };
}

function summary(merges, groups) {
  const rows = merges.roots.length;
  const kept = merges.sizes.size;
  const found = groups
    ? [counted(new Set(groups.filter(Boolean)).size, "group")]
    : [counted(rows - kept, "duplicate"), `${number(kept)} kept`];
  const byHand = merges.byHand.size ? [`${number(merges.byHand.size)} decided by hand`] : [];
  return [counted(rows, "row"), ...found, ...byHand].join(" · ");
}

function groupLabel(merges, row, group) {
  const size = merges.sizes.get(merges.roots[row]);
  const about = size > 1 && !merges.isMerged(row) ? `example for ${number(size)}` : counted(size, "row");
  return group ? [`${group}`, make("small", "", about)] : [];
}

function matchCell(merges, row, texts) {
  const partner = merges.partner(row);
  if (partner === null) return make("td", "added");
  const merged = merges.isMerged(row);
  const onward = merged && merges.roots[row] !== partner ? `, and with it into row ${merges.roots[row] + 1}` : "";
  const cell = textCell(texts[partner], merged ? "added" : "added near");
  cell.append(make("small", "", `${merged ? "Merged into" : "Near miss:"} row ${partner + 1}${onward}`));
  return cell;
}

/** A group is loose, so its rows need only be alike. Duplicates must mean the same. */
function whyCell(merges, row, grouping) {
  const found = merges.comparison(row, merges.partner(row));
  const cell = make("td", "added long");
  if (found && grouping) {
    cell.append(`Similarity ${found.score.toFixed(1)} of 5`, reasonList(found));
  } else if (found) {
    const chance = make("small", "", `${percent(found.same)} chance of the same meaning`);
    cell.append(relationWords(found, ["This row", "The match"]), reasonList(found), chance);
  }
  if (merges.byHand.has(row)) cell.append(make("small", "", "Decided by hand"));
  return cell;
}
