/** Nothing that is typed is lost, nothing happens twice, and a refusal leaves when it is no longer true. */

import type { Route } from "@playwright/test";
import { article, button, composer, expect, field, Gate, link, row, say, signIn, step, test } from "../world";
import type { Workspace } from "../world/workspace";

const loseReply = (route: Route) => route.fetch().then(() => route.abort());

async function messagesIn(w: Workspace, spaceId: string) {
  const { items } = await w.call("space.events", { space_id: spaceId });
  return items.flatMap((it) => (it.type === "user_message" ? [it.text] : []));
}

test("a plan that arrives does not take the page from someone who is typing", async ({ page, w }) => {
  const space = await w.space("plan");
  await page.goto(space.url);
  await composer(page).fill("Also, do not tou");
  await w.call("plan.submit", { space_id: space.id, goal: "Greet", nodes: [step("a")] });
  await expect(article(page, "Plan")).toBeVisible();
  await page.keyboard.type("ch billing\n");
  await expect.poll(() => messagesIn(w, space.id)).toEqual(["Also, do not touch billing"]);
});

test("a message that fails comes back from any page, and one that only lost its reply does not", async ({
  page,
  w,
}) => {
  const space = await w.space();
  await page.goto(space.url);
  await page.route("**/space.send", (route) => route.abort());
  await say(page, "Once");
  await link(page, "Inbox").click();
  await link(page, "Go to the message").click();
  await expect(composer(page)).toHaveValue("Once");
  await expect(page.getByRole("alert")).toContainText("The server did not answer");

  await page.route("**/space.send", loseReply);
  const replyIsLost = page.waitForEvent("requestfailed", (it) => it.url().endsWith("space.send"));
  await composer(page).press("Enter");
  await replyIsLost;
  await expect(article(page, "Engineer")).toContainText("Done.");
  await composer(page).fill("Next");
  // The reload finds the message still on its way.
  await page.reload();
  await expect(article(page, "Engineer")).toBeVisible();
  await expect(composer(page)).toHaveValue("Next");
  await expect(page.getByRole("alert")).toBeHidden();

  await page.unrouteAll({ behavior: "ignoreErrors" });
  await say(page, "Once");
  await expect.poll(() => messagesIn(w, space.id)).toEqual(["Once", "Once"]);
});

test("a new conversation keeps its choices, and is made once through lost replies and a reload", async ({
  page,
  w,
}) => {
  const { agent_id, id: earlierId } = await w.space("agent", { repo: true });
  await page.goto(w.url());
  await composer(page).press("Shift+Tab");
  await say(page, "/plan");
  await expect(button(page, "Mode: Plan")).toBeVisible();
  await composer(page).press("Shift+Tab");
  await button(page, "app").click();
  await page.getByRole("menuitemcheckbox", { name: "app" }).click();
  await page.keyboard.press("Escape");

  await page.route("**/space.create", loseReply);
  await say(page, "Tidy up");
  await expect(page.getByRole("alert")).toContainText("The server did not answer");
  await page.unrouteAll();
  await page.reload();
  await composer(page).press("Enter");
  await expect(article(page, "Engineer")).toBeVisible();
  expect((await w.call("space.list", {})).items).toMatchObject([
    { title: "Tidy up", mode: "agent", repo_ids: [], agent_id },
    { id: earlierId },
  ]);
});

test("a draft waits for its author to sign in again, and is never shown to the next person", async ({ page, w }) => {
  const [space, first, other] = [await w.space(), await w.token("member"), await w.token("admin")];
  const again = await w.call("token.create", { user_id: first.user_id, scopes: ["read", "write"] });
  const replace = async (revoked: { id: string }, next: { token: string }) => {
    await w.call("token.revoke", { token_id: revoked.id });
    await page.reload();
    await expect(page.getByText("You were signed out")).toBeVisible();
    await field(page, "Token").fill(next.token);
    await page.keyboard.press("Enter");
  };
  await signIn(page, w.server, first.token);
  await page.goto(space.url);
  await composer(page).fill("For my eyes");
  await replace(first, again);
  await expect(composer(page)).toHaveValue("For my eyes");
  await replace(again, other);
  await expect(composer(page)).toHaveValue("");
  expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain("For my eyes");
});

test("a dialog's draft outlasts a reload until it is saved or cancelled", async ({ page, w }) => {
  await page.goto(w.url("/settings/limits"));
  await button(page, "Add price").click();
  await field(page, "Model").fill("small");
  await field(page, "Input").fill("0.075");
  await field(page, "Output").fill("1.125");
  await page.reload();
  await button(page, "Add price").click();
  await button(page.getByRole("dialog"), "Save").click();
  await expect(row(page, "small")).toContainText("$0.075$1.125");

  await button(page, "Add price").click();
  await expect(field(page, "Model")).toBeEmpty();
  await field(page, "Model").fill("large");
  await button(page, "Cancel").click();
  await button(page, "Add price").click();
  await expect(field(page, "Model")).toBeEmpty();
});

test("two presses in one instant make one workspace and one agent", async ({ page, w }) => {
  const pressTwice = (name: string) =>
    button(page, name).evaluate((it: HTMLElement) => [it.click(), it.click()].length);
  await signIn(page, w.server, w.server.adminToken);
  await page.goto(`${w.server.url}/new-workspace`);
  await expect(link(page, "Back to your workspace")).toBeVisible();
  await field(page, "Name").fill("Made once");
  await pressTwice("Create workspace");
  await expect(button(page, "Made once")).toBeVisible();
  const { items } = await w.callServer("workspace.list", { limit: 1000 });
  expect(items.filter((it) => it.name === "Made once")).toHaveLength(1);

  await page.goto(w.url());
  await button(page, "New agent").click();
  await field(page, "Name").fill("Engineer");
  await pressTwice("Create");
  await expect(composer(page)).toBeVisible();
  expect((await w.call("agent.list", {})).items).toHaveLength(1);
});

test("a double click approves with no refusal, and a refusal leaves once the plan has moved on", async ({
  page,
  w,
  model,
}) => {
  const gate = new Gate();
  model.script = () => [gate, "Done."];
  const plan = await w.plan([step("a")]);
  await page.goto(plan.spaceUrl);
  await button(page, "Approve and run").dblclick();
  await expect(article(page, "Build a")).toContainText("Running");
  await expect(page.getByRole("alert")).toBeHidden();

  await w.call("plan.submit", { space_id: plan.space_id, goal: "Another", nodes: [step("b")] });
  await button(page, "Approve plan").click();
  await expect(page.getByRole("alert")).toContainText("Another plan is running here");
  await expect(page.getByRole("alert")).not.toContainText("plan_");
  gate.open();
  await expect(page.getByRole("alert")).toBeHidden();
});
