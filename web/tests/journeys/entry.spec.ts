import { startServer } from "../world/server";
import { Workspace } from "../world/workspace";
import { act, button, call, expect, field, link, say, signIn, step, submitDialog, tab, test } from "../world";

test("the printed link signs in once, to a demo with a waiting plan and some memory", async ({ page }) => {
  const server = await startServer();
  try {
    await page.goto(server.signInUrl);
    await expect(page.getByText("This server has no model")).toBeVisible();
    await link(page, "Review plan").click();
    await expect(button(page, "Approve plan")).toBeEnabled();
    await button(page, "Approve plan").click();
    await expect(page.getByRole("region", { name: "Branches" })).toContainText("naqsha/");
    await link(page, "New conversation").click();
    await link(page, /facts in this workspace's memory/).click();
    await expect(page.getByRole("region", { name: "Facts" }).getByRole("listitem").first()).toBeVisible();
    expect(await page.context().cookies()).toMatchObject([{ httpOnly: true }]);

    await page.goto(server.signInUrl);
    await page.getByTitle("Account and appearance").click();
    await page.getByRole("menuitem", { name: "Sign out" }).click();
    await expect(field(page, "Token")).toBeVisible();
    await page.goto(server.signInUrl);
    await expect(page.getByRole("alert")).toContainText(/This link has been used.*naqsha sign-in/);
    await expect(link(page, "Sign in with your organisation")).toBeHidden();
  } finally {
    await page.goto("about:blank");
    await server.stop();
  }
});

test("a token signs in at the page that was asked for, until it is revoked", async ({ page, stack }) => {
  const w = await Workspace.create(stack.server);
  const { id, token } = await w.token("member");
  await page.goto(w.url("/inbox"));
  await field(page, "Token").fill("wrong");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("This token is not known");
  await field(page, "Token").fill(token);
  await page.keyboard.press("Enter");
  await expect(page.getByText("Nothing is waiting for you")).toBeVisible();

  const withoutHeader = await page.request.post(`${w.server.url}/api/v1/person.get`, { data: {} });
  expect([401, 403]).toContain(withoutHeader.status());
  await w.call("token.revoke", { token_id: id });
  await expect(field(page, "Token")).toBeVisible();
});

test("an empty workspace leads to a first plan", async ({ page, w, model }) => {
  model.script = act([call("submit_plan", { goal: "The greeting is spelt right", nodes: [step("typo")] })]);
  await signIn(page, w.server, w.server.adminToken);
  await page.goto(w.url());
  await button(page, "Payments").click();
  await page.getByRole("menuitem", { name: "New workspace" }).click();
  await field(page, "Name").fill("Greetings");
  await button(page, "Create workspace").click();

  await button(page, "New agent").click();
  await submitDialog(page, "Create", { Name: "Engineer" });
  await button(page, "Add repository").click();
  await submitDialog(page, "Add", { Name: "app", "URL or path": w.checkout(), "Setup command": "true" });
  await say(page, "Fix the greeting");
  await expect(tab(page, "Plan Studio")).toHaveAttribute("aria-selected", "true");
  await expect(page.getByRole("heading", { name: "The greeting is spelt right" })).toBeVisible();
  await expect(link(page, /^Fix the greeting/)).toBeVisible();

  await link(page, "Settings").click();
  await link(page, "Repositories").click();
  await button(page.getByRole("row", { name: /^app.*true/ }), "Edit repository").click();
  await submitDialog(page, "Save", { "Setup command": "make deps" });
  await expect(page.getByRole("row", { name: /^app/ })).toContainText("make deps");
});
