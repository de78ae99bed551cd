// Texts outlast Back and Reload, in this tab only. Left to the browser, they would come back
// without an event, beside the answer for other texts.

/** Fill the field with what it last held. Gives whether there was anything. */
export function remember(field) {
  const kept = attempt(() => sessionStorage.getItem(nameOf(field)));
  if (kept !== null) field.value = kept;
  field.addEventListener("input", () => {
    attempt(() => {
      // First, so that a text too long to keep doesn't leave an older one in its place.
      sessionStorage.removeItem(nameOf(field));
      sessionStorage.setItem(nameOf(field), field.value);
    });
  });
  return kept !== null;
}

/** Put text in a field, as if it had been typed. */
export function enter(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

const nameOf = (field) => `skelsim ${location.pathname} ${field.id}`;

/** Storage may be full, or forbidden. */
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}
