// Taking a file from the user: chosen or dropped, and read while it is still there.
import { Failure } from "./api.js";
import { number } from "./dom.js";

/** Call `take` with each file that is chosen in `input`. */
export function onChosen(input, take) {
  input.addEventListener("change", () => {
    const [file] = input.files;
    if (file) take(file);
    // Otherwise choosing the same file again, after editing it, would do nothing.
    input.value = "";
  });
}

/** Call `take` with the files that are dropped on `zone`, and not on a zone inside it. */
export function onDropped(zone, take, highlighted = zone) {
  for (const type of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      highlighted.classList.toggle("over", type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) take([...event.dataTransfer.files]);
    });
  }
}

/** A copy of the file, since a browser refuses to send one that was saved again meanwhile. */
export async function snapshot(file, ask) {
  const { upload } = await ask("v1/limits", { onProgress: null });
  if (file.size > upload) {
    const [size, most] = [file.size, upload].map((bytes) => number(Math.ceil((10 * bytes) / 2 ** 20) / 10));
    throw new Failure("input", `upload is ${size} MiB, and this server takes ${most}. Split it into smaller files.`);
  }
  try {
    return new Blob([await file.arrayBuffer()]);
  } catch {
    throw new Failure("input", "upload can't be read: it is a folder, or it has moved or changed. Choose it again.");
  }
}

/** All that the server needs of a file's name. The rest stays out of addresses, and so of logs. */
export const extension = (file) => file.name.match(/\.\w{1,8}(\.gz)?$/i)?.[0] ?? "";
