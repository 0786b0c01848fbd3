/** What an admin of a large organisation does: members, tokens, the audit log, pausing, retention and pools. */

import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import type { AuditEntry } from "@/api/types";
import { button, composer, expect, field, link, region, row, say, signIn, submitDialog, test } from "../world";

const DAY_MS = 86_400_000;

test("a member's role is changed, and removing them ends the page that they have open", async ({
  page,
  w,
  browser,
}) => {
  const space = await w.space();
  const { token } = await w.token("member");
  const theirs = await browser.newPage();
  await signIn(theirs, w.server, token);
  await page.goto(w.url("/settings/members"));
  const member = row(region(page, "Members"), "Team member");
  await field(member, "Role").selectOption("Viewer");
  await expect.poll(async () => (await w.call("member.list", {})).items.at(-1)?.role).toBe("viewer");
  await expect(field(row(region(page, "Members"), "Team admin"), "Role")).toBeHidden();
  await theirs.goto(space.url);
  await expect(theirs.getByText("You can read here, but not write.")).toBeVisible();

  await button(member, "Remove").click();
  await submitDialog(page, "Remove");
  await expect(row(page, "Team member")).toHaveCount(0);
  await expect(field(theirs, "Token")).toBeVisible();
  expect(await w.statusFor(token)).toBe(401);
  await theirs.close();
});

test("a token is given a life, which cannot be longer than the server allows", async ({ page, w }) => {
  await page.goto(w.url("/settings/members"));
  await button(page, "New token").click();
  await field(page, "Expires after (days)").fill("400");
  await button(page, "Create").click();
  await expect(page.getByRole("alert")).toContainText(/at most \d+ days/);
  await field(page, "Expires after (days)").fill("7");
  await button(page, "Create").click();
  await expect(page.getByRole("dialog")).toContainText("in 7 days");
  await page.keyboard.press("Escape");
  await expect(region(page, "Tokens").locator("tbody tr")).toContainText(["in 90 days", "in 7 days"]);
  const { created_at, expires_at } = (await w.call("token.list", {})).items.at(-1)!;
  expect((Date.parse(expires_at) - Date.parse(created_at)) / DAY_MS).toBeCloseTo(7, 1);
});

async function exported(page: Page) {
  const download = page.waitForEvent("download");
  await button(page, "Export").click();
  const lines = readFileSync(await (await download).path(), "utf8").split("\n");
  expect(lines.pop()).toBe("");
  return lines.map((it) => JSON.parse(it) as AuditEntry);
}

test("the audit log is filtered by person, operation, subject and day", async ({ page, w }) => {
  const [space] = [await w.space(), await w.space()];
  await page.goto(space.url);
  await composer(page).press("Shift+Tab");
  await expect.poll(async () => (await w.call("audit.list", { operation: "space." })).items).toHaveLength(3);

  await link(page, "Settings").click();
  await link(page, "Audit log").click();
  const operations = page.getByRole("rowheader");
  await field(page, "Operation").fill("space.");
  await page.keyboard.press("Enter");
  await expect(operations).toHaveText(["space.set_mode", "space.create", "space.create"]);
  await button(row(page, "space.set_mode"), space.id).click();
  await expect(operations).toHaveText(["space.set_mode", "space.create"]);
  await field(page, "Person").selectOption("Team admin");
  await button(page, "Filter").click();
  await expect(operations).toHaveText(["space.set_mode"]);
  await page.reload();
  await expect(row(page, "space.set_mode")).toContainText(/Team admin.*mode plan/);
  expect(await exported(page)).toMatchObject([{ user_name: "Team admin", details: { space_id: space.id } }]);

  const day = (await row(page, "space.set_mode").locator("time").innerText()).slice(0, 10);
  await field(page, "From").fill(day);
  await field(page, "To").fill(day);
  await button(page, "Filter").click();
  expect(await exported(page)).toHaveLength(1);
  await field(page, "From").fill("2001-01-01");
  await field(page, "To").fill("2001-01-01");
  await button(page, "Filter").click();
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await button(page, "Clear").click();
  await expect(row(page, "agent.create")).toBeVisible();

  await signIn(page, w.server, (await w.token("member")).token);
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("You are not allowed");
  await expect(link(page, "Audit log")).toBeHidden();
});

test("an export holds every entry that matches, past the longest page of the API", async ({ page, w }) => {
  const groups = Array.from({ length: 1_010 }, (_, index) => `exported-${index}`);
  for (const group of groups) await w.call("group.set", { group, role: "viewer" });
  const newest = async () => (await w.call("audit.list", { limit: 1 })).items[0]?.details;
  await expect.poll(newest).toMatchObject({ group: groups.at(-1) });

  await page.goto(w.url("/settings/audit?operation=group."));
  await expect(page.getByRole("rowheader")).toHaveCount(50);
  await button(page, "Show more").click();
  await expect(page.getByRole("rowheader")).toHaveCount(100);
  expect(await exported(page)).toMatchObject(groups.toReversed().map((group) => ({ details: { group } })));
});

test("a paused workspace says so on every page, and what was sent meanwhile runs when it resumes", async ({
  page,
  w,
  model,
}) => {
  const space = await w.space("agent", { title: "Receipts" });
  const notice = page.getByText("This workspace is paused");
  await page.goto(w.url("/settings/operations"));
  await page.getByRole("switch", { name: "Pause this workspace" }).click();
  await expect(notice).toBeVisible();
  await link(page, /^Receipts/).click();
  await say(page, "Anyone there?");
  await expect(page.getByRole("main").getByText("Queued")).toBeVisible();
  expect(model.asks).toEqual([]);

  await signIn(page, w.server, (await w.token("member")).token);
  await page.reload();
  await expect(notice).toBeVisible();
  await expect(button(page, "Resume")).toBeHidden();
  await signIn(page, w.server, w.server.adminToken);
  await page.goto(space.url);
  await button(page, "Resume").click();
  await expect(notice).toBeHidden();
  await expect(page.getByText("Done.", { exact: true })).toBeVisible();
});

test("retention and a repository's pool are stored, and taken away", async ({ page, w }) => {
  const days = async () => (await w.call("workspace.settings", {})).retention_days;
  await page.goto(w.url("/settings/operations"));
  await field(page, "Keep idle conversations for (days)").fill("30");
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect(await days()).toBe(30);
  await field(page, "Keep idle conversations for (days)").clear();
  await button(page, "Save").click();
  await expect.poll(days).toBeNull();

  const repos = async () => (await w.call("repo.list", {})).items;
  await link(page, "Repositories").click();
  await button(page, "Add repository").click();
  await field(page, "Runner pool").selectOption("gpu");
  await field(page, "Name").fill("app");
  await field(page, "URL or path").fill(w.checkout());
  await button(page, "Add").click();
  await expect(page.getByRole("dialog")).toContainText("no runner is up in the pool gpu");
  await submitDialog(page, "OK");
  await button(page, "Edit repository").click();
  await submitDialog(page, "Save", { "Setup command": "make" });
  await expect(row(page, "make")).toContainText("gpu");
  await button(page, "Edit repository").click();
  await field(page, "Runner pool").selectOption("No preference");
  await submitDialog(page, "Save");
  expect(await repos()).toMatchObject([{ setup: "make", pool: null }]);
});
