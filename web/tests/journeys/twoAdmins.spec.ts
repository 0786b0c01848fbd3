/** Two admins who have the same settings open, each in a browser of their own. */

import type { Page } from "@playwright/test";
import { button, expect, field, row, signIn, submitDialog, test as base } from "../world";

const test = base.extend<{ other: Page }>({
  other: async ({ colleague, w }, use) => {
    await signIn(colleague, w.server, (await w.token("admin")).token);
    await use(colleague);
  },
});

const BUDGET = "Monthly budget (USD)";
const saved = (page: Page) => expect(page.getByText("Saved", { exact: true })).toBeVisible();

async function startRule(page: Page, command: string, verdict: string) {
  await button(page, "Add rule").click();
  await field(page, "Command").fill(command);
  await field(page, "Verdict").selectOption(verdict);
}

test("neither erases the other's guardrails", async ({ page, other, w }) => {
  const rules = async () => (await w.call("workspace.settings", {})).guardrails?.map((it) => it.command).sort();
  await w.call("workspace.configure", { guardrails: [{ command: "curl", verdict: "ask" }] });
  for (const it of [page, other]) await it.goto(w.url("/settings/guardrails"));
  await startRule(page, "rm", "Ask");
  await startRule(other, "git push", "Deny");
  await Promise.all([submitDialog(page, "Add"), submitDialog(other, "Add")]);
  expect(await rules()).toEqual(["curl", "git push", "rm"]);

  await startRule(other, "sudo", "Deny");
  await submitDialog(other, "Add");
  await button(row(page, "curl"), "Remove").click();
  await expect(row(page, "curl")).toBeHidden();
  expect(await rules()).toEqual(["git push", "rm", "sudo"]);

  await startRule(page, "npm publish", "Allow");
  await startRule(other, "npm publish", "Deny");
  await submitDialog(other, "Add");
  await button(page, "Add").click();
  await expect(page.getByRole("alert")).toContainText("about the same thing, with the verdict Deny");
  await expect(field(page, "Command")).toHaveValue("npm publish");
  expect(await rules()).toHaveLength(4);
});

test("a limit is saved beside the other's budget, and the same field is replaced only knowingly", async ({
  page,
  other,
  w,
}) => {
  const settings = () => w.call("workspace.settings", {});
  await w.call("workspace.configure", { prices: { scripted: { input: 3, output: 15 } } });
  for (const it of [page, other]) await it.goto(w.url("/settings/limits"));
  await field(page, "Delegation depth").fill("1");
  await field(other, BUDGET).fill("50");
  await button(other, "Save").click();
  await saved(other);
  await button(page, "Save").click();
  await saved(page);
  expect(await settings()).toMatchObject({ max_monthly_cost_usd: 50, max_delegation_depth: 1 });
  await expect(field(page, BUDGET)).toHaveValue("50");

  await field(page, BUDGET).fill("70");
  await field(other, BUDGET).fill("60");
  await button(other, "Save").click();
  await saved(other);
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText(`Another admin has set “${BUDGET}” to 60`);
  await expect(field(page, BUDGET)).toHaveValue("70");
  expect(await settings()).toMatchObject({ max_monthly_cost_usd: 60 });
  await button(page, "Save").click();
  await saved(page);
  expect(await settings()).toMatchObject({ max_monthly_cost_usd: 70 });
});

test("prices of different models are both kept, and those of one model are a conflict", async ({ page, other, w }) => {
  const prices = async () => (await w.call("workspace.settings", {})).prices;
  for (const it of [page, other]) await it.goto(w.url("/settings/limits"));
  for (const it of [page, other]) await button(it, "Add price").click();
  await submitDialog(other, "Save", { Model: "large", Input: "5", Output: "25" });
  await submitDialog(page, "Save", { Model: "small", Input: "1", Output: "5" });
  expect(await prices()).toMatchObject({ large: { input: 5 }, small: { input: 1 } });

  for (const it of [page, other]) await button(it, "Add price").click();
  await submitDialog(other, "Save", { Model: "large", Input: "6", Output: "30" });
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries({ Model: "large", Input: "7", Output: "35" })) {
    await field(dialog, label).fill(value);
  }
  await button(dialog, "Save").click();
  await expect(dialog.getByRole("alert")).toContainText("at 6 for input and 30 for output");
  await submitDialog(page, "Save");
  expect(await prices()).toMatchObject({ large: { input: 7 }, small: { input: 1 } });
});
