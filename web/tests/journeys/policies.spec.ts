/** Policies with checks, the requests about them, and what a plan's approver sees of them. */

import {
  act,
  article,
  button,
  call,
  card,
  expect,
  field,
  Gate,
  group,
  link,
  region,
  signIn,
  step,
  submitDialog,
  tab,
  test,
} from "../world";
import { activateCheck, callOverMcp, CHECKED_POLICY, importPolicies, proposeCheck } from "../world/memory";

const ACTIVATE = "An agent asks to activate a policy";
const RETIRE = "An agent asks to retire a policy";

test("a proposed check waits in its conversation, the inbox and the Policies tab, and runs once approved", async ({
  page,
  w,
  model,
  colleague,
}) => {
  await colleague.goto(w.url("/settings/memory/policies"));
  await expect(colleague.getByText("No policies yet")).toBeVisible();
  const space = await w.space("agent", { repo: true, title: "Migrations" });
  await proposeCheck(w, model, space);
  await expect(tab(colleague, "Policies 1 1 waiting")).toBeVisible();
  await expect(group(colleague, ACTIVATE)).toBeVisible();
  await expect(region(colleague, "data")).toContainText(/The check does not run.*Activation waits for a person/);
  await expect(button(colleague, "Let the check run")).toBeHidden();

  await page.goto(w.url("/inbox"));
  await link(group(page, ACTIVATE), "Migrations").click();
  const request = group(article(page, "Engineer"), ACTIVATE);
  await expect(request.locator("pre")).toHaveText(CHECKED_POLICY.check);
  await expect(request).toContainText(/Never drop a table.*migrations\/.*No agent is waiting/);
  await button(request, "Approve").click();
  await expect(request).toContainText(/Approved.*Team admin/);
  await expect(region(colleague, "data")).toContainText("The check runs");
  await expect(tab(colleague, "Policies 1")).toBeVisible();
});

test("a check is edited, and runs only once someone who may approve has seen that very command", async ({
  page,
  w,
  model,
}) => {
  const { id } = await proposeCheck(w, model, await w.space("agent", { repo: true }));
  const stored = async () => (await w.call("memory_policy.list", {})).items[0]!;
  await page.goto(w.url("/settings/memory/policies"));
  const policy = region(page, "data");
  await button(policy, "Edit").click();
  await expect(page.getByText("Saving withdraws the request")).toBeVisible();
  await field(page, "Paths").fill("../db");
  await button(page, "Save").click();
  await expect(field(page, "Paths")).toHaveAccessibleDescription(/leaves the repository/);
  await submitDialog(page, "Save", { Paths: "db/\nschema.sql", Check: "make lint" });
  expect(await stored()).toMatchObject({ paths: ["db/", "schema.sql"], check: "make lint", requests: [] });

  const dialog = page.getByRole("dialog");
  await button(policy, "Let the check run").click();
  await w.call("memory_policy.update", { policy_id: id, check: "make \u202etest" });
  await expect(dialog.locator("pre")).toHaveText("make lint");
  await button(dialog, "Let the check run").click();
  await expect(dialog.getByRole("alert")).toContainText("Someone else has changed this");
  expect(await stored()).toMatchObject({ check_active: false });
  await button(dialog, "Cancel").click();
  await expect(policy).toContainText("202e");
  await button(policy, "Let the check run").click();
  await expect(dialog.locator("pre")).toHaveText("make \\u{202e}test");
  await submitDialog(page, "Let the check run");
  await expect(policy).toContainText("The check runs");

  await button(policy, "Edit").click();
  await field(page, "Check").fill("make test");
  await expect(page.getByText("Saving this stops the check")).toBeVisible();
  await submitDialog(page, "Save");
  await expect(policy).toContainText("The check does not run");
  await activateCheck(w, await stored());
  await signIn(page, w.server, (await w.token("member", ["read", "write"])).token);
  await page.reload();
  await button(policy, "Stop the check").click();
  await expect(policy).toContainText("The check does not run");
  await expect(button(policy, "Let the check run")).toBeHidden();
});

test("a retirement is rejected or approved in the inbox, and the policy then says who retired it", async ({
  page,
  w,
  model,
}) => {
  const space = await w.space("agent", { repo: true });
  const old = await proposeCheck(w, model, space);
  await activateCheck(w, old);
  model.script = act([call("propose_policy", { domain: "data", rule: "Drop a table only after a backup" })]);
  await w.turn(space.id, "Soften it");
  const successor = (await w.call("memory_policy.list", {})).items.find((it) => it.id !== old.id)!;

  await page.goto(w.url("/inbox"));
  await callOverMcp(w, "supersede_policy", { policy_id: old.id });
  const request = group(page, RETIRE);
  await expect(request).toContainText("Asked over MCP");
  await expect(request.getByRole("link")).toHaveCount(0);
  await button(request, "Reject").click();
  await submitDialog(page, "Reject");
  await expect(page.getByText("Nothing is waiting for you")).toBeVisible();

  model.script = act([call("supersede_policy", { policy_id: old.id, superseded_by: successor.id })]);
  await w.turn(space.id, "Retire the old one");
  await expect(request).toContainText(/Never drop a table.*Successor.*only after a backup/);
  await button(request, "Approve").click();
  await expect(request).toBeHidden();
  await page.goto(w.url("/settings/memory/policies"));
  await expect(region(page, "Inactive")).toContainText(
    /Retired by .Team admin., as .Engineer. asked.*only after a backup/,
  );
});

test("a policy links to the review that has led to it", async ({ page, w }) => {
  await importPolicies(w, [{ domain: "web", rule: "From a review", source_url: "https://forge.example/pulls/1#note" }]);
  await page.goto(w.url("/settings/memory/policies"));
  await expect(region(page, "web").getByRole("link")).toHaveAttribute("href", "https://forge.example/pulls/1#note");
});

test("the approver of a plan or an amendment sees the policies' checks, even one activated meanwhile", async ({
  page,
  w,
  model,
}) => {
  const space = await w.space("agent", { repo: true });
  const policy = await proposeCheck(w, model, space);
  const nodes = [
    { ...step("a"), paths: ["migrations/"] },
    { ...step("b", "a"), paths: ["greeting.txt"] },
  ];
  const plan = await w.call("plan.submit", { space_id: space.id, goal: "Add a table", nodes });
  await page.goto(space.url);
  await expect(button(page, "Approve and run")).toBeEnabled();
  await expect(region(page, "Policy checks")).toBeHidden();
  await activateCheck(w, policy);
  const checks = region(article(page, "Plan"), "Policy checks");
  await expect(checks.locator("pre")).toHaveText(CHECKED_POLICY.check);
  await expect(checks).toContainText(/Never drop a table.*Stepsa$/);

  await tab(page, "Plan Studio").click();
  await expect(region(page.getByRole("complementary"), "Policy checks")).toContainText(CHECKED_POLICY.check);
  await card(page, "b").click();
  await button(page, "1 policy check").click();
  await expect(page.getByRole("dialog")).toContainText(CHECKED_POLICY.check);
  await page.keyboard.press("Escape");
  model.script = () => [new Gate()];
  await button(page, "Approve plan").click();
  await expect(button(page, "Approve plan")).toBeHidden();

  const amended = [...nodes, { ...step("c", "b"), paths: ["migrations/002.sql"] }];
  await w.call("plan.amend", { plan_id: plan.id, revision: 1, nodes: amended });
  await page.goto(`${space.url}/plans/${plan.id}?view=amendment`);
  await expect(region(region(page, "Amendment"), "Policy checks")).toContainText(/grep -rqi.*Stepsa, c$/);
});
