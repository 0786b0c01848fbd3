import { expect, test } from "@playwright/test";
import { type Change, rebase } from "@/api/rebase";
import type { Guardrail, Settings } from "@/api/types";
import { fieldsOf } from "@/features/audit/details";

const rule = (command: string, verdict: Guardrail["verdict"] = "deny"): Guardrail => ({ command, verdict });
const price = (input: number) => ({ input, output: 1 });
const settings = (fields: Change) => ({ guardrails: [], prices: {}, ...fields }) as Settings;
const over = (seen: Change, mine: Change, theirs: Change) => rebase(settings(seen), mine, settings(theirs));

test("a field clashes only if both have changed it, to different values", () => {
  const [seen, mine] = [{ retention_days: null }, { retention_days: 7 }];
  expect(over(seen, mine, { ...seen, paused: true })).toEqual({ change: mine, clashes: [] });
  expect(over(seen, mine, mine).clashes).toEqual([]);
  expect(over(seen, mine, { retention_days: 30 }).clashes).toEqual([{ field: "retention_days" }]);
});

test("rules that each has added stay, and those that each has removed go", () => {
  const [a, b, c, d] = [rule("a"), rule("b"), rule("c"), rule("d")];
  expect(over({ guardrails: [a, b] }, { guardrails: [b, c] }, { guardrails: [a, d] })).toEqual({
    change: { guardrails: [d, c] },
    clashes: [],
  });
});

test("a rule that both have added is there once, and clashes if the verdicts differ", () => {
  const spelt = { ...rule("a"), tool: "bash", network: false };
  expect(over({}, { guardrails: [spelt] }, { guardrails: [rule("a")] }).change.guardrails).toEqual([rule("a")]);
  expect(over({}, { guardrails: [rule("a", "ask")] }, { guardrails: [rule("a")] }).clashes).toHaveLength(1);
});

test("removing one of two equal rules leaves the other", () => {
  const twice = { guardrails: [rule("a"), rule("a")] };
  expect(over(twice, { guardrails: [rule("a")] }, twice).change.guardrails).toEqual([rule("a")]);
});

test("prices merge by model, and one that is removed while it is changed clashes", () => {
  const seen = { prices: { a: price(1), b: price(2) } };
  const theirs = { prices: { a: price(5), b: price(2), c: price(3) } };
  expect(over(seen, { prices: { a: price(1) } }, theirs)).toEqual({
    change: { prices: { a: price(5), c: price(3) } },
    clashes: [],
  });
  expect(over(seen, { prices: { b: price(2) } }, theirs).clashes).toEqual([{ field: "prices", model: "a" }]);
});

test("an audit entry shows whom it is about and what changed, even from nothing", () => {
  expect(fieldsOf({ name: "app", pool: "gpu", url: "/a", was: { pool: null } })).toEqual({
    shown: [
      { name: "name", value: "app" },
      { name: "pool", value: "gpu", was: null },
    ],
    unchanged: [{ name: "url", value: "/a" }],
  });
  expect(fieldsOf({ role: "viewer", was: "admin", user_name: "Sana" }).shown).toEqual([
    { name: "user_name", value: "Sana" },
    { name: "role", value: "viewer", was: "admin" },
  ]);
});

test("of a list or a map that has changed, an audit entry shows only the entries that differ", () => {
  const was = { guardrails: [rule("a")], prices: { a: price(1), b: price(2) } };
  const now = { guardrails: [rule("a"), rule("b")], prices: { a: price(1), b: price(3) } };
  expect(fieldsOf({ ...now, was }).shown).toEqual([
    { name: "guardrails", was: [], value: [rule("b")], isPartial: true },
    { name: "prices", was: { b: price(2) }, value: { b: price(3) }, isPartial: true },
  ]);
});
