import { expect, test } from "@playwright/test";
import { isSameName, mismatchesOf } from "@/features/settings/grantNames";

test("names match as the server folds them", () => {
  expect(isSameName("GRÖSSE", " Größe")).toBe(true);
  expect(isSameName("STRAẞE", "strasse")).toBe(true);
  expect(isSameName("ΟΔΟΣ", "οδος")).toBe(true);
  expect(isSameName("cafe\u0301", "CAFÉ")).toBe(true);
  expect(isSameName("ılık", "ILIK")).toBe(false);
});

test("the default role, every domain and a list that has not loaded are no mismatch", () => {
  expect(mismatchesOf({ role: "General", domain: "*" }, { roles: [], domains: [] })).toEqual([]);
  expect(mismatchesOf({ role: "sre", domain: "ci" }, { roles: [] })).toEqual(["role"]);
});
