/** The server's sentences are in English, and are written for callers of the API. This puts them in the app's terms. */

/** What each kind of id is called, where its name is not known. */
const NOUNS: Record<string, string> = {
  agt: "this agent",
  apr: "this request",
  att: "this attachment",
  chn: "this channel",
  fact: "this fact",
  ntf: "this notification",
  pipe: "this pipeline",
  plan: "this plan",
  pol: "this policy",
  prun: "this pipeline's run",
  repo: "this repository",
  run: "this run",
  spc: "this conversation",
  team: "this team",
  tok: "this token",
  trg: "this trigger",
  usr: "someone else",
  ws: "this workspace",
};
const FIELDS: Record<string, string> = { max_cost_usd: "Cost cap", max_monthly_cost_usd: "Monthly budget" };

/** An id that stands alone, and not one in a branch's name or a path. */
const ID = /(?<![\w/-])([a-z]+)_[0-9a-f]{32}(?![\w/-])/g;

export const needsNames = (sentence: string) => /\b(usr|agt|repo)_[0-9a-f]{32}\b/.test(sentence);

export function plainWords(sentence: string, nameOf?: (id: string) => string | undefined) {
  return sentence
    .replace(/^\w+(?=: )/, (field) => (Object.hasOwn(FIELDS, field) ? FIELDS[field]! : field))
    .replace(/to `prices` with `?workspace\.configure`?/, "at Settings → Limits and budgets")
    .replace(ID, (id, kind: string) => nameOf?.(id) ?? (Object.hasOwn(NOUNS, kind) ? NOUNS[kind]! : id))
    .replace(/^this /, "This ");
}
