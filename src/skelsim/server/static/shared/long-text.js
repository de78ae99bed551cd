// A box for a long text, which may also be opened from a file.
import { counted } from "./dom.js";
import { enter, remember } from "./memory.js";
import { Task } from "./task.js";
import { extension, onChosen, onDropped, snapshot } from "./uploads.js";

export class LongText {
  #opened = null;
  #about;
  #task;

  constructor(field) {
    const zone = field.closest(".long-text");
    const note = zone.querySelector(".note");
    this.field = field;
    this.#about = zone.querySelector("small");
    this.#task = new Task(note);
    remember(field);
    onChosen(zone.querySelector("input"), (file) => this.open(file));
    onDropped(zone, ([file]) => this.open(file), field);
    field.addEventListener("input", () => {
      this.#opened = null;
      this.#about.textContent = "";
    });
  }

  get value() {
    return this.field.value;
  }

  open(file) {
    const work = async (ask) => {
      const query = new URLSearchParams({ name: extension(file) });
      const opened = await ask(`v1/files/document?${query}`, { body: await snapshot(file, ask) });
      enter(this.field, opened.text);
      this.#opened = opened;
      this.#about.textContent = `${file.name}, ${counted(opened.text.match(/\S+/g)?.length ?? 0, "word")}`;
      return opened.warnings;
    };
    const advice = "Paste its text instead.";
    this.#task.run("Reading the file", work, { names: { upload: file.name }, advice });
  }

  /** Gives a function from a location in the box's text to the heading, line and page in its file. */
  placer() {
    const opened = this.#opened;
    return (location) => opened?.places[opened.starts.findLastIndex((start) => start <= location.start)] ?? location;
  }
}
