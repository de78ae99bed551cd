export const byId = (id) => document.getElementById(id);

/** A new element. Strings among its children become text nodes, never markup. */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** Show the server's messages, which start in lower case as the command's do. */
export function say(note, messages, kind = "") {
  note.className = `note ${kind}`;
  note.textContent = messages.map((text) => text.replace(/^[a-z]+(?= )/, capital)).join("\n");
}

export const capital = (word) => word[0].toUpperCase() + word.slice(1);
