/** A character is at most four bytes, and a title at most 256. */
const MAX_CHARACTERS = 60;

/** A message without the `/plan` that may begin it. */
export const withoutCommand = (message: string) => message.trim().replace(/^\/plan(\s+|$)/, "");

/** A conversation's title, from the first line of its first message. */
export function titleOf(message: string) {
  const [line = ""] = withoutCommand(message).split("\n");
  const characters = [...line.trim()];
  if (characters.length <= MAX_CHARACTERS) return characters.join("") || undefined;
  return `${characters
    .slice(0, MAX_CHARACTERS)
    .join("")
    .replace(/\s+\S*$/, "")}…`;
}
