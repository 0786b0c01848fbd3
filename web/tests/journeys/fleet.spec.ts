/** What a server admin sees and steers, and what the people in a workspace are told of it. */

import {
  article,
  button,
  call,
  expect,
  field,
  Gate,
  link,
  PHONE,
  region,
  say,
  signIn,
  step,
  submitDialog,
  tab,
  test,
} from "../world";
import { seriousFindings } from "../world/axe";

// Every journey shares the server, so it must not stay paused or without a runner.
test.afterEach(async ({ w }) => {
  await w.callServer("server.pause", { paused: false });
  for (const { name } of (await w.callServer("runner.list", {})).items) await w.callServer("runner.uncordon", { name });
});

test("a turn says that no runner takes it, until its runner is uncordoned", async ({ page, colleague, w, model }) => {
  const gate = new Gate();
  model.script = () => ["Thinking", gate];
  const space = await w.space();
  await page.goto(w.url("/settings/fleet"));
  await expect(page.getByText("Only a server admin can see the fleet")).toBeVisible();
  await expect(link(page, "Fleet")).toBeHidden();

  await signIn(page, w.server, w.server.adminToken);
  await page.reload();
  const runner = region(page, "Runners").getByRole("listitem").filter({ hasText: "Pool default" });
  await button(runner, "Cordon").click();
  await expect(runner).toContainText("Cordoned");
  await colleague.goto(space.url);
  await say(colleague, "Think");
  const turn = article(colleague, "Engineer");
  await expect(turn).toContainText(/No runner is taking its work.*The wait began.*cordoned/);
  const run = region(page, "Runs").getByRole("listitem").filter({ hasText: "No runner is taking its work" });
  await expect(run.getByRole("link")).toHaveAttribute("href", new URL(space.url).pathname);
  expect(await seriousFindings(page)).toEqual([]);

  await button(runner, "Uncordon").click();
  await expect(turn).toContainText("Thinking");
  await expect(turn).not.toContainText("No runner");
  await expect(runner).toContainText(/1 of \d+ slots in use/);
  await expect(colleague.getByRole("complementary")).toContainText(await runner.locator("code").first().innerText());

  await page.setViewportSize(PHONE);
  expect(await page.locator("main .scroll").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
  await button(runner, "Drain").click();
  await expect(runner).toContainText(/Drained.*0 of \d+ slots in use/);
  await expect(turn).toContainText("No runner is taking its work");
});

test("a paused server says so on a plan's step, which runs when it resumes", async ({ page, colleague, w }) => {
  const plan = await w.plan([step("a")]);
  await signIn(page, w.server, w.server.adminToken);
  await page.goto(w.url("/settings/fleet"));
  await button(page, "Pause the server").click();
  await submitDialog(page, "Pause the server");
  await expect(page.getByText("The whole server is paused")).toBeVisible();

  await colleague.goto(`${plan.url}?step=a`);
  await button(colleague, "Approve plan").click();
  const inspector = colleague.getByRole("complementary");
  await expect(inspector).toContainText(/The server is paused.*The wait began/);
  await button(page, "Resume the server").click();
  await expect(page.getByText("The whole server is paused")).toBeHidden();
  await expect(inspector).toContainText((await w.callServer("runner.list", { pool: "default" })).items[0]!.name);
  await expect.poll(async () => (await w.call("plan.get", { plan_id: plan.id })).status).toBe("completed");
});

test("a workspace's admin sees the operator's ceilings and pause, and cannot lift them", async ({
  page,
  colleague,
  w,
}) => {
  await w.call("workspace.configure", { prices: { scripted: { input: 3, output: 15 } } });
  await signIn(page, w.server, w.server.adminToken);
  await page.goto(w.url("/settings/fleet"));
  await button(page, "Edit ceilings").click();
  await field(page, "Pause this workspace").check();
  await submitDialog(page, "Save", { "Parallel steps": "2", "Monthly cost (USD)": "100" });
  await expect(region(page, "Ceilings")).toContainText(/2.*\$100\.00.*Paused/);

  await signIn(colleague, w.server, (await w.token("admin")).token);
  await colleague.goto(w.url("/settings/limits"));
  await expect(colleague.getByText("operator has paused this workspace")).toBeVisible();
  await expect(button(colleague, /Resume|Add price/)).toHaveCount(0);
  await expect(field(colleague, "Monthly budget (USD)")).toHaveAccessibleDescription(/ceiling is .\$100\.00/);
  const steps = field(colleague, "Parallel steps in the workspace");
  await steps.fill("3");
  await button(colleague, "Save").click();
  await expect(steps).toHaveAccessibleDescription(/must be at most 2/);

  await button(page, "Edit ceilings").click();
  await submitDialog(page, "Save", { "Parallel steps": "" });
  await button(colleague, "Save").click();
  await expect(colleague.getByText("Saved", { exact: true })).toBeVisible();
  const { quota } = await w.call("workspace.settings", {});
  expect(quota).toEqual({ max_parallel_steps: null, max_monthly_cost_usd: 100, paused: true });
});

test("a final merge, which is in no log yet, says that it has no runner", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = ({ results }) =>
    results.length > 0 ? ["It is written", gate] : [call("write_file", { path: "a.txt", content: "a" })];
  const plan = await w.plan([step("a")], { repo: true });
  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  await expect.poll(() => model.asks).toHaveLength(2);
  for (const { name } of (await w.callServer("runner.list", {})).items) await w.callServer("runner.cordon", { name });
  gate.open();

  await page.goto(plan.url);
  await expect(page.getByRole("complementary")).toContainText(/Merging the steps.*No runner is taking its work/);
  await tab(page, "Conversation").click();
  await expect(page.getByText("No runner is taking its work")).toBeVisible();
});

test("a step that is ready says that it waits at the limit, until there is room", async ({ page, w, model }) => {
  const gate = new Gate();
  const atLimit = /As many steps are under way as the limit allows.*The wait began/;
  model.script = () => ["Thinking", gate];
  await w.call("workspace.configure", { max_parallel_steps_per_plan: 1 });
  const plan = await w.plan([step("a"), step("b")]);
  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  await page.goto(plan.spaceUrl);
  await expect(article(page, "Plan")).toContainText(atLimit);
  await page.goto(`${plan.url}?step=b`);
  await expect(page.getByRole("complementary")).toContainText(atLimit);
  gate.open();
  await expect(page.getByRole("complementary")).not.toContainText(atLimit);
});
