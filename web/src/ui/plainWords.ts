/** The server's sentences are in English, and are written for callers of the API. This puts them in the app's terms. */

const NOUNS: Record<string, string> = {
  apr: "this request",
  plan: "this plan",
  run: "this run",
  pipe: "this pipeline",
};
const FIELDS: Record<string, string> = { max_cost_usd: "Cost cap", max_monthly_cost_usd: "Monthly budget" };

/** An id that stands alone, and not one in a branch's name or a path. */
const ID = /(?<![\w/-])([a-z]+)_[0-9a-f]{32}(?![\w/-])/g;

export const namesPerson = (sentence: string) => /\busr_[0-9a-f]{32}\b/.test(sentence);

export function plainWords(sentence: string, nameOf?: (userId: string) => string | undefined) {
  return sentence
    .replace(/^\w+(?=: )/, (field) => (Object.hasOwn(FIELDS, field) ? FIELDS[field]! : field))
    .replace(/to `prices` with `?workspace\.configure`?/, "at Settings → Limits and budgets")
    .replace(ID, (id, kind: string) =>
      kind === "usr" ? (nameOf?.(id) ?? "someone else") : Object.hasOwn(NOUNS, kind) ? NOUNS[kind]! : id,
    )
    .replace(/^this /, "This ");
}
