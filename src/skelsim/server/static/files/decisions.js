// The buttons that keep or merge a row by hand.
import { button, byId, make } from "../shared/dom.js";

const dialog = byId("merge-dialog");
const targetField = byId("merge-target");
let asking;

/** `changed` is called after each decision, and draws the rows again. */
export function decisionCell(row, merges, texts, changed) {
  const cell = make("td", "added");
  if (!texts[row].trim()) return cell;
  const action = (label, name, act) => {
    const control = button(label, () => act(() => refocus(control.id, row, changed)));
    control.id = `${label.replace("…", "").toLowerCase()}-row-${row}`;
    control.setAttribute("aria-label", `${name} row ${row + 1}`);
    return control;
  };
  const decide = (target) => (done) => {
    merges.decide(row, target);
    done();
  };
  const choose = (done) => askForRow(row, texts, (target) => decide(target)(done));
  const partner = merges.partner(row);
  const keep = action("Keep", "Keep", decide(row));
  const merge = action("Merge", "Merge", partner === null ? choose : decide(partner));
  keep.setAttribute("aria-pressed", !merges.isMerged(row));
  merge.setAttribute("aria-pressed", merges.isMerged(row));
  const controls = make("div", "decision", keep, merge);
  if (partner !== null) controls.append(action("Other…", "Other match for", choose));
  if (merges.byHand.has(row)) {
    const undo = (done) => {
      merges.undo(row);
      done();
    };
    controls.append(action("Undo", "Undo the decision on", undo));
  }
  cell.append(controls);
  return cell;
}

function refocus(id, row, changed) {
  changed();
  (byId(id) ?? byId(`keep-row-${row}`))?.focus({ preventScroll: true });
}

function askForRow(row, texts, take) {
  asking = { row, texts, take };
  byId("merge-title").textContent = `Merge row ${row + 1}`;
  byId("merge-text").textContent = texts[row];
  byId("merge-target-text").textContent = targetField.value = dialog.returnValue = "";
  targetField.max = texts.length;
  dialog.showModal();
}

targetField.addEventListener("input", () => {
  const target = targetField.valueAsNumber - 1;
  const text = asking.texts[target] ?? "";
  byId("merge-target-text").textContent = text;
  targetField.setCustomValidity(target === asking.row || !text.trim() ? "Give the number of another row that has a text." : "");
});
dialog.addEventListener("close", () => dialog.returnValue && asking.take(targetField.valueAsNumber - 1));
