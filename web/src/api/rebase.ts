/** Carries one admin's change of the settings over to a version that another has saved meanwhile. No I/O. */

import type { Body, Guardrail, Settings } from "./types";

export type Change = Omit<Body<"workspace.configure">, "version">;
export type Scalar = Exclude<keyof Change, "guardrails" | "prices">;

/** Something that both have changed, to different values. */
export type Clash = { field: Scalar } | { field: "prices"; model: string } | { field: "guardrails"; theirs: Guardrail };

/** `change` was made on `seen`. The result makes it on `current`, and must not be sent if anything clashes. */
export function rebase(seen: Settings, change: Change, current: Settings): { change: Change; clashes: Clash[] } {
  const { guardrails, prices, ...scalars } = change;
  const clashes: Clash[] = (Object.keys(scalars) as Scalar[])
    .filter((field) => current[field] !== seen[field] && current[field] !== scalars[field])
    .map((field) => ({ field }));
  const rules = guardrails && rebaseRules(seen.guardrails, guardrails, current.guardrails);
  const priced = prices && rebasePrices(seen.prices, prices, current.prices);
  return {
    change: { ...scalars, guardrails: rules?.merged, prices: priced?.merged },
    clashes: [...clashes, ...(rules?.clashes ?? []), ...(priced?.clashes ?? [])],
  };
}

const subjectOf = ({ tool, command, network, paths }: Guardrail) =>
  JSON.stringify([tool ?? "bash", command ?? null, network ?? false, paths ?? []]);

const isSameRule = (a: Guardrail, b: Guardrail) => a.verdict === b.verdict && subjectOf(a) === subjectOf(b);

/** A list may hold a rule twice, so each of `others` takes away one copy. */
function without(rules: Guardrail[], others: Guardrail[]) {
  const rest = [...rules];
  for (const other of others) {
    const index = rest.findIndex((it) => isSameRule(it, other));
    if (index >= 0) rest.splice(index, 1);
  }
  return rest;
}

function rebaseRules(seen: Guardrail[], mine: Guardrail[], current: Guardrail[]) {
  const addedByThem = without(current, seen);
  const added = without(without(mine, seen), addedByThem);
  const clashes = addedByThem
    .filter((theirs) => added.some((it) => subjectOf(it) === subjectOf(theirs)))
    .map((theirs): Clash => ({ field: "guardrails", theirs }));
  return { merged: [...without(current, without(seen, mine)), ...added], clashes };
}

type Prices = Settings["prices"];

function ratesOf(prices: Prices, model: string) {
  const price = Object.hasOwn(prices, model) ? prices[model] : undefined;
  return price && JSON.stringify([price.input, price.output, price.cache_read ?? null, price.cache_write ?? null]);
}

function rebasePrices(seen: Prices, mine: Prices, current: Prices) {
  const differ = (a: Prices, b: Prices, model: string) => ratesOf(a, model) !== ratesOf(b, model);
  const edited = Object.keys({ ...seen, ...mine }).filter((model) => differ(seen, mine, model));
  const clashes = edited
    .filter((model) => differ(current, seen, model) && differ(current, mine, model))
    .map((model): Clash => ({ field: "prices", model }));
  const merged = Object.fromEntries([
    ...Object.entries(current).filter(([model]) => !edited.includes(model)),
    ...Object.entries(mine).filter(([model]) => edited.includes(model)),
  ]);
  return { merged, clashes };
}
