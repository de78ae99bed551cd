// A long job: its progress bar, its Cancel button and what is said when it ends.
import { ask } from "./api.js";
import { button, capital, make, number, say } from "./dom.js";
import { explained, inPageWords } from "./wording.js";

const STAGES = { waiting: "Waiting for the server", encoding: "Reading the texts" };

export class Task {
  #note;
  #starter;
  #running = null;
  #whenReady = null;
  #label = make("span");
  #bar = make("progress");
  #box = make("div", "progress", this.#label, this.#bar, button("Cancel", () => this.#cancelled()));

  /** `note` takes the messages. `starter` is the button that starts the job, if there is one. */
  constructor(note, starter) {
    this.#note = note;
    this.#starter = starter;
    this.#box.hidden = true;
    this.#bar.setAttribute("aria-label", "Progress");
    note.before(this.#box);
    document.addEventListener("ready", () => this.#whenReady?.());
  }

  get busy() {
    return this.#running !== null;
  }

  /**
   * Stop what is running, and run `work(ask)`, which gives the warnings to show, if any.
   * names, advice: see `explained`. onFailure: is called if the job fails or is cancelled.
   */
  async run(doing, work, options = {}) {
    const { names, advice, onFailure } = options;
    this.stop();
    const running = Object.assign(new AbortController(), { onFailure });
    const { signal } = running;
    this.#show(running);
    const onProgress = (progress) => this.#report(doing, progress);
    onProgress({ stage: "starting", total: 0 });
    try {
      const warnings = await work(async (path, request) => {
        const answer = await ask(path, { signal, onProgress, ...request });
        signal.throwIfAborted();
        return answer;
      });
      if (!signal.aborted) say(this.#note, (warnings ?? []).map((text) => inPageWords(text, names)), "warning");
    } catch (error) {
      if (signal.aborted) return;
      if (!error.kind) throw error;
      onFailure?.(error);
      say(this.#note, [explained(error, names, advice)], "error");
      const again = () => this.run(doing, work, options);
      // Only a key restarts a job unasked: a job that brought the server down would do so again.
      if (error.kind === "key") this.#whenReady = again;
      else if (error.kind !== "input") this.#note.append(button("Try again", again));
      this.#note.scrollIntoView({ block: "nearest" });
    } finally {
      if (this.#running === running) this.#show(null);
    }
  }

  /** The server drops a job whose request is aborted. */
  stop() {
    this.#running?.abort();
    this.#whenReady = null;
    this.#show(null);
    say(this.#note, []);
  }

  #cancelled() {
    const { onFailure } = this.#running;
    this.stop();
    onFailure?.({});
    say(this.#note, ["Cancelled."]);
  }

  #show(running) {
    if (!running && this.#box.contains(document.activeElement)) this.#starter?.focus();
    this.#running = running;
    this.#box.hidden = !running;
    // Not `disabled`, which would take the keyboard's focus away.
    this.#starter?.setAttribute("aria-disabled", Boolean(running));
  }

  #report(doing, { stage, done, total }) {
    const name = stage === "starting" ? doing : (STAGES[stage] ?? capital(stage));
    this.#label.textContent = total ? `${name}: ${number(done)} of ${number(total)}` : `${name}…`;
    if (total) this.#bar.value = done / total;
    else this.#bar.removeAttribute("value");
  }
}
