/** The lines that are not blank, without the space around them. */
export const nonBlankLines = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
