/** Whether a grant names a role and a domain that exist. One that does not is stored, and binds nobody yet. */

/** The role of an agent, or of a token over MCP, that has not been given one. */
export const DEFAULT_ROLE = "general";
export const EVERY_DOMAIN = "*";

/**
 * JavaScript has no case folding. Going through the upper case gives the same matches, such as `ß` with `ss`, for every
 * letter but the dotless `ı`, which folding keeps apart from `i`.
 */
const folded = (name: string) =>
  name
    .trim()
    .normalize("NFD")
    .replace(/[^ı]/gu, (letter) => letter.toLowerCase().toUpperCase().toLowerCase());

export const isSameName = (one: string, other: string) => folded(one) === folded(other);

/** The parts of a grant that match nothing. A blank name, or a list that has not loaded, is no mismatch. */
export function mismatchesOf(grant: { role: string; domain: string }, known: { roles?: string[]; domains?: string[] }) {
  const names = {
    role: known.roles && [DEFAULT_ROLE, ...known.roles],
    domain: known.domains && [EVERY_DOMAIN, ...known.domains],
  };
  return (["role", "domain"] as const).filter(
    (part) => grant[part].trim() && names[part]?.every((name) => !isSameName(name, grant[part])),
  );
}
