/** The server counts code points, and JavaScript UTF-16 units. Gives the conversion for one text. */
export function unitOffsets(text) {
  if (!/[\u{10000}-\u{10ffff}]/u.test(text)) return (offset) => offset;
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (offset) => units[offset];
}
