// Saving a result as a file.
import { byId, counted, make, say } from "../shared/dom.js";
import { Task } from "../shared/task.js";

const ENDINGS = { score: "scores", dedupe: "duplicates", group: "groups" };
// The browser reads the blob after the click, and may first ask where to put it.
const KEEP_BLOB_MS = 60000;
const note = byId("download-note");
export const downloading = new Task(note);

/** The file's own name without its extension, then the sheet if it had several, then the job. */
export function downloadName(fileName, sheet, job, format) {
  const stem = fileName.replace(/\.gz$/i, "").replace(/\.(csv|tsv|txt|jsonl?|ndjson|xls[xbm]?|ods|parquet)$/i, "");
  const ending = job === "dedupe" && byId("kept-only").checked ? "kept" : ENDINGS[job];
  return `${[stem, sheet, ending].filter(Boolean).join("-")}.${format}`;
}

/** Gives whether it was saved. */
export async function download(grid, name, format) {
  let saved = false;
  const work = async (ask) => {
    const blob = await ask(`v1/files/export?format=${format}&excel_safe=true`, { body: grid, asBlob: true, onProgress: null });
    const link = Object.assign(make("a"), { href: URL.createObjectURL(blob), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), KEEP_BLOB_MS);
    saved = true;
    return [`Downloaded ${name}, with ${counted(grid.rows.length, "row")}.`];
  };
  await downloading.run(`Writing ${name}`, work, { advice: "Try the other format, or split the file." });
  if (saved) say(note, [note.textContent]);
  return saved;
}
