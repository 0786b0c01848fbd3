/** Correcting and removing what has been made: conversations, agents, repositories, workspaces, people and tokens. */

import type { Page } from "@playwright/test";
import { button, expect, field, Gate, link, PHONE, region, row, say, signIn, submitDialog, test } from "../world";
import { seriousFindings } from "../world/axe";

async function choose(page: Page, action: string) {
  await button(page, "Rename, archive or delete").click();
  await page.getByRole("menuitem", { name: action, exact: true }).click();
}

const sidebar = (page: Page) => page.getByRole("navigation", { name: "Main" });

async function expectRefused(page: Page, action: string, reason: string | RegExp) {
  await button(page.getByRole("dialog"), action).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(reason);
}

test("a conversation is renamed, archived and brought back, as a colleague watches", async ({ page, colleague, w }) => {
  const space = await w.space("agent", { title: "Reciepts" });
  for (const it of [page, colleague]) await it.goto(space.url);
  await choose(page, "Rename");
  await submitDialog(page, "Save", { Name: "Receipts" });
  await expect(colleague.getByRole("heading", { level: 1 })).toHaveText("Receipts");

  await choose(page, "Archive");
  await expect(colleague.getByText("This conversation is archived")).toBeVisible();
  await expect(link(sidebar(page), /^Receipts/)).toBeHidden();
  await link(page, "Archived").click();
  await expect(link(page.getByRole("main"), "Receipts")).toBeVisible();
  expect(await seriousFindings(page)).toEqual([]);
  await button(page, "Unarchive").click();
  await expect(page.getByText("No archived conversations")).toBeVisible();
  await expect(link(sidebar(page), /^Receipts/)).toBeVisible();
});

test("a conversation is deleted once its work has ended, and a page that has it open says so", async ({
  page,
  colleague,
  w,
  model,
}) => {
  const gate = new Gate();
  model.script = () => ["Thinking", gate, " done."];
  const space = await w.space("agent", { title: "Receipts" });
  await page.setViewportSize(PHONE);
  for (const it of [page, colleague]) await it.goto(space.url);
  await say(page, "Think");
  await expect(page.getByText("Thinking")).toBeVisible();
  await choose(colleague, "Delete");
  await expectRefused(colleague, "Delete", "only an admin may delete it");
  await submitDialog(colleague, "Cancel");
  await choose(page, "Delete");
  await expectRefused(page, "Delete", "a run in the conversation “Receipts”");

  gate.open();
  await expect.poll(async () => (await w.call("run.active", { space_id: space.id })).items).toEqual([]);
  await submitDialog(page, "Delete");
  await expect(page).toHaveURL(new RegExp(`${w.id}/?$`));
  await expect(colleague.getByText("This conversation is gone")).toBeVisible();
  await expect(colleague.getByText("Connection lost")).toBeHidden();
  await expect(link(sidebar(colleague), /^Receipts/)).toBeHidden();
});

test("an agent is corrected, and its conversation can be read after it is removed", async ({ page, w }) => {
  const space = await w.space();
  await w.turn(space.id, "Hello");
  await w.call("agent.create", { name: "Writer" });
  await page.goto(w.url("/settings/agents"));
  await button(row(page, "Engineer"), "Edit agent").click();
  await field(page, "Name").fill("writer");
  await expectRefused(page, "Save", /writer/i);
  await w.call("agent.update", { agent_id: space.agent_id, role: "backend" });
  await submitDialog(page, "Save", { Name: "Builder", Instructions: "Write tests first." });
  const [agent] = (await w.call("agent.list", {})).items;
  expect(agent).toMatchObject({ name: "Builder", role: "backend", instructions: "Write tests first." });

  await link(page, "Builder").click();
  await expect(page.getByText("Write tests first.")).toBeVisible();
  await button(page, "Remove agent").click();
  await submitDialog(page, "Remove");
  await expect(page.getByRole("rowheader")).toHaveText(["Writer"]);
  await page.goto(space.url);
  await expect(page.getByText("Done.", { exact: true })).toBeVisible();
  await expect(page.getByRole("complementary")).toContainText(/Agent\s*Removed/);
  await say(page, "Still there?");
  await expect(page.getByRole("alert")).toContainText("removed");
});

test("a repository is corrected, with a warning if it cannot be tried, and removed", async ({ page, w, gitHost }) => {
  const space = await w.space("agent", { repo: true });
  await w.turn(space.id, "Hello");
  const url = gitHost.offer(w.checkout());
  await page.goto(w.url("/settings/repositories"));
  await button(page, "Edit repository").click();
  await field(page, "Base branch").fill("mian");
  await expectRefused(page, "Save", "mian");
  await submitDialog(page, "Save", { Name: "shop", "Base branch": "main" });

  gitHost.isAway = true;
  await button(row(page, "shop"), "Edit repository").click();
  await field(page, "URL or path").fill(url);
  await button(page, "Save").click();
  await expect(page.getByRole("dialog", { name: "was saved, but may not work yet" })).toContainText("503");
  await submitDialog(page, "OK");
  expect((await w.call("repo.list", {})).items).toMatchObject([{ name: "shop", url, base_branch: "main" }]);

  await button(page, "Remove repository").click();
  await expect(page.getByRole("dialog")).toContainText(/facts and policies.*remote is not touched/);
  await submitDialog(page, "Remove");
  await expect(page.getByText("No repositories yet")).toBeVisible();
  await page.goto(space.url);
  await expect(page.getByRole("complementary")).toContainText(/Repositories\s*Removed/);
  await say(page, "Still there?");
  await expect(page.getByRole("alert")).toContainText("removed");
});

test("an admin renames a workspace, and a server admin deletes it by typing its name", async ({ page, w }) => {
  await page.goto(w.url("/settings/general"));
  await field(page, "Name").fill("Old billing");
  await button(page, "Save").click();
  await expect(button(sidebar(page), "Old billing")).toBeVisible();
  await expect(button(page, "Delete workspace")).toBeHidden();

  await signIn(page, w.server, w.server.adminToken);
  await page.reload();
  await button(page, "Delete workspace").click();
  await field(page, "Type the workspace's name to confirm").fill("Old");
  await expect(button(page, "Delete")).toBeDisabled();
  await submitDialog(page, "Delete", { "Type the workspace's name to confirm": "Old billing" });
  await expect(page).not.toHaveURL(new RegExp(w.id));
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(/What should we build|New workspace/);
  expect(await w.statusFor(w.server.adminToken)).toBe(404);
});

test("a token has a label, its maker and the scopes of its owner's role, and the audit log names them", async ({
  page,
  w,
}) => {
  await w.call("member.add", { name: "Sana", role: "viewer" });
  await w.call("member.add", { name: "Bilal", role: "admin" });
  await page.goto(w.url("/settings/members"));
  await button(page, "New token").click();
  const scopes = page.getByRole("checkbox", { checked: true });
  await field(page, "Owner").selectOption("Sana");
  await expect(scopes).toHaveCount(1);
  await field(page, "Owner").selectOption("Bilal");
  await expect(scopes).toHaveCount(4);
  await field(page, "Label").fill("laptop");
  await button(page, "Create").click();
  await expect(page.getByText("The token is ready")).toBeVisible();
  await page.keyboard.press("Escape");
  const token = row(region(page, "Tokens"), "laptop");
  await expect(token).toContainText(/Bilal.*Made by .Team admin/);
  await button(token, "Revoke").click();
  await expect(page.getByRole("dialog")).toContainText(/laptop.*Bilal/);
  await submitDialog(page, "Revoke");

  await field(row(region(page, "Members"), "Bilal"), "Role").selectOption("Member");
  await expect(page.getByRole("dialog")).toContainText("tokens that they made for others");
  await submitDialog(page, "Change role");
  await button(row(region(page, "Members"), "operator"), "Remove").click();
  await submitDialog(page, "Remove");
  await button(row(region(page, "Members"), "Team admin"), "Remove").click();
  await expect(page.getByRole("dialog")).toContainText(/made for others.*This is you.*last admin/);
  await submitDialog(page, "Cancel");

  await w.call("workspace.configure", { retention_days: 30 });
  await expect.poll(async () => (await w.call("audit.list", { operation: "configure" })).items).toHaveLength(1);
  await link(page, "Audit log").click();
  await expect(row(page, "member.update")).toContainText(/Bilal.*role admin → member/);
  await expect(row(page, "workspace.configure")).toContainText("retention_days null → 30");
  await expect(row(page, "workspace.configure").getByText("strict_memory")).toBeHidden();
  await field(page, "Operation").fill("revoke");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("rowheader")).toHaveText(["token.revoke"]);
  await expect(row(page, "token.revoke")).toContainText(/Bilal.*laptop/);
});
