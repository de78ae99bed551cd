export const byId = (id) => document.getElementById(id);

/** A new element. Strings among its children become text nodes, never markup. */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(label, onClick, className = "") {
  const element = make("button", className, label);
  element.type = "button";
  element.addEventListener("click", onClick);
  return element;
}

/** The text's first words, if it has over `most` characters. */
export function shortened(text, most) {
  const characters = [...text.slice(0, 2 * most + 2)];
  if (characters.length <= most) return text;
  return `${characters.slice(0, most).join("").replace(/\s+\S{0,20}$/, "")} …`;
}

/** `replaceChildren` for a list of any length, which a spread into arguments is not. */
export function fillWith(element, children) {
  const fragment = new DocumentFragment();
  for (const child of children) fragment.append(child);
  element.replaceChildren(fragment);
}

export function say(note, messages, kind = "") {
  note.className = `note ${kind}`;
  note.textContent = messages.join("\n");
}

export const capital = (word) => word[0].toUpperCase() + word.slice(1);
export const number = (count) => count.toLocaleString("en");
export const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;

/** Mark a result as no longer the answer to what the form holds, or as current again. */
export function setStale(result, stale) {
  result.classList.toggle("stale", stale);
  result.setAttribute("aria-busy", stale);
}

/** Show a new result, and take both the eye and the keyboard to it. */
export function reveal(result) {
  result.hidden = false;
  setStale(result, false);
  result.focus({ preventScroll: true });
  result.scrollIntoView({ block: result.offsetHeight > innerHeight ? "start" : "nearest" });
}

/** Scroll a box, and not the page, until `element` is in its middle. */
export function scrollWithin(box, element) {
  const [outer, inner] = [box, element].map((each) => each.getBoundingClientRect());
  box.scrollTop += inner.top - outer.top - Math.max((outer.height - inner.height) / 2, 40);
}
