/** A text with more than this is folded. */
const LONG = { lines: 12, characters: 1200 };
/** And this much of it shows. */
const SHOWN = { lines: 4, characters: 400 };

/** The start of a text that is too long to show whole, such as a log of CI. A shorter one has none. */
export function openingOf(text: string) {
  const lines = text.split(/\r\n|\r|\n/);
  if (lines.length <= LONG.lines && text.length <= LONG.characters) return undefined;
  const characters = [...lines.slice(0, SHOWN.lines).join("\n")];
  return `${characters.slice(0, SHOWN.characters).join("").trimEnd()}…`;
}
