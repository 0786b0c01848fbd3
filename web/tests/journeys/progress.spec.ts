/** The figures and states of a plan say what has really happened. */

import {
  act,
  article,
  button,
  call,
  card,
  expect,
  field,
  Gate,
  isInReach,
  LAPTOP,
  link,
  panel,
  PHONE,
  region,
  step,
  stepOf,
  submitDialog,
  tab,
  test,
} from "../world";

const BAR = "Approval and progress";
/** A call of the scripted model costs $0.05 at this price. */
const PRICES = { scripted: { input: 3, output: 20 } };

test("stopped, blocked and cancelled steps are settled, and are never counted as done", async ({ page, w, model }) => {
  const todos = [{ content: "Write the B file", status: "in_progress" }];
  model.script = ({ prompt, results }) =>
    stepOf(prompt) === "b" && results.length === 0 ? [call("todo_write", { todos })] : [new Gate()];
  const plan = await w.plan([step("a"), step("b"), step("c", "a"), step("d", "b")]);
  await page.goto(plan.spaceUrl);
  await button(page, "Approve and run").click();
  await expect(region(page, "Todos")).toContainText("Write the B fileIn progress");
  await button(article(page, "Build a"), /^Stop/).click();

  const goal = region(page, "Goal");
  await expect(goal).toContainText(/2\/4 settled.*0 of 4 done.*1 stopped.*1 blocked/);
  await expect(goal.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "0");
  await expect(article(page, "Plan")).toContainText(/0 of 4 done.*1 stopped.*1 blocked/);
  await tab(page, "Plan Studio").click();
  await expect(card(page, "a")).toContainText("Stopped");

  await button(page, "Cancel plan").click();
  await submitDialog(page, "Cancel plan");
  await expect(region(page, BAR)).toContainText(/0 of 4 done.*cancelled/);
  await expect(region(page, BAR)).not.toContainText("4/4");
  await page.goto(plan.spaceUrl);
  await expect(goal).toContainText(/Cancelled.*4\/4 settled.*0 of 4 done/);
  await expect(goal.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "0");
  await expect(region(page, "Todos")).toContainText("Write the B fileLeft unfinished");
});

test("a step's cost moves while it runs, in the bar, on its card and in the inspector", async ({ page, w, model }) => {
  const gate = new Gate();
  const read = (path: string) => call("list_files", { path });
  model.script = ({ results }) => [[gate, read(".")], [read("./")]][results.length] ?? [new Gate()];
  await w.call("workspace.configure", { prices: PRICES });
  await page.goto(`${(await w.plan([step("a")], { repo: true })).url}?step=a`);
  await button(page, "Approve plan").click();
  await expect(card(page, "a")).toContainText("Running");
  gate.open();
  await expect(region(page, BAR)).toContainText("Real cost $0.10");
  await expect(card(page, "a")).toContainText("$0.10Running");
  await expect(panel(page, "Step inspector")).toContainText("Real cost$0.10");
});

test("the costs of steps add up to the plan's, and its estimate stays as it was approved", async ({ page, w }) => {
  await w.call("workspace.configure", { prices: { scripted: { input: 1.44, output: 0 } } });
  await page.goto((await w.plan([step("a"), step("b")])).url);
  const estimate = region(page, "Estimate");
  await expect(estimate).toContainText("$");
  const approved = await estimate.getByRole("definition").first().innerText();
  await button(page, "Approve plan").click();
  await expect(region(page, BAR)).toContainText(/2 of 2 done.*Real cost \$0\.0288/);
  for (const key of ["a", "b"]) await expect(card(page, key)).toContainText("$0.0144");
  await page.reload();
  await expect(estimate.getByRole("definition").first()).toHaveText(approved);
});

test("a typed cap outlasts a change of tab, holds for the row's button too, and goes when it is lifted", async ({
  page,
  w,
  model,
}) => {
  model.script = () => [new Gate()];
  await w.call("workspace.configure", { prices: PRICES });
  const plan = await w.plan([step("a")]);
  await page.goto(plan.url);
  await field(page, "Cost cap (USD)").fill("0.01");
  await tab(page, "Conversation").click();
  await tab(page, "Plan Studio").click();
  await expect(field(page, "Cost cap (USD)")).toHaveValue("0.01");
  await tab(page, "Conversation").click();
  await expect(article(page, "Plan")).toContainText("Cap $0.01");
  await button(page, "Approve and run").click();
  await expect(article(page, "Plan")).toContainText("Paused");

  await tab(page, "Plan Studio").click();
  await w.call("plan.set_cap", { plan_id: plan.id, max_cost_usd: 0.02 });
  await expect(region(page, BAR)).toContainText("Cap $0.02");
  await w.call("plan.set_cap", { plan_id: plan.id, max_cost_usd: null });
  await expect(region(page, BAR)).not.toContainText("Cap $");
});

test("a pause at the month's budget leads to Settings, and not to the plan's cap", async ({ page, w }) => {
  await w.call("workspace.configure", { prices: PRICES, max_monthly_cost_usd: 0.01 });
  await page.goto((await w.plan([step("a")])).url);
  await button(page, "Approve plan").click();
  await expect(link(page, "Change the monthly budget")).toBeVisible();
  await expect(button(page, "Change cap")).toBeHidden();
  await link(page, "Change the monthly budget").click();
  await expect(field(page, "Monthly budget (USD)")).toHaveValue("0.01");
});

test("a refusal speaks of the app's own controls, and covers none", async ({ page, w }) => {
  await page.goto((await w.plan([step("a")])).url);
  await field(page, "Cost cap (USD)").fill("5");
  await button(page, "Approve plan").click();
  const refusal = page.getByRole("alert");
  await expect(refusal).toContainText(/Cost cap: .*no price; add one at Settings → Limits and budgets/);
  for (const control of [field(page, "Cost cap (USD)"), button(page, "Reject"), button(page, "Approve plan")]) {
    expect(await isInReach(control)).toBe(true);
  }
  await field(page, "Cost cap (USD)").clear();
  await button(page, "Approve plan").click();
  await expect(region(page, BAR)).toContainText("1 of 1 done");
  await expect(refusal).toBeHidden();
});

test("why a step failed comes first, and a skip asks first and keeps the changes in view", async ({
  page,
  w,
  model,
}) => {
  model.script = act([call("write_file", { path: "dir a b/x y.txt", content: "x\n" })]);
  const failing = { ...step("a"), description: "A long brief.\n\n".repeat(40), check: "seq 200; false" };
  await page.setViewportSize(LAPTOP);
  await page.goto(`${(await w.plan([failing], { repo: true })).url}?step=a`);
  await button(page, "Approve plan").click();
  const failure = region(page, "Why it did not finish");
  await expect(failure.getByText("The check failed", { exact: true })).toBeInViewport();
  await expect(button(failure, "Retry")).toBeInViewport({ ratio: 1 });

  await button(failure, "Skip").click();
  await expect(page.getByRole("dialog")).toContainText("None of its changes is delivered");
  await submitDialog(page, "Skip");
  await expect(region(page, BAR)).toContainText(/0 of 1 done.*1 skipped/);
  await expect(region(page, "Changes")).toContainText(/none of these is delivered.*dir a b\/x y\.txt/);
});

test("after a rejection, Plan Studio says what the agent is doing about it", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = () => [gate, { refuse: "The key is wrong", status: 401 }];
  const plan = await w.plan([step("a")]);
  await page.goto(plan.url);
  await button(page, "Reject").click();
  await expect(page.getByRole("dialog")).toContainText("starts on a new revision at once");
  await submitDialog(page, "Reject", { Reason: "Too big" });
  await expect(region(page, BAR)).toContainText("The agent is at work");
  gate.open();
  await expect(region(page, BAR)).toContainText(/no new plan.*The model failed/);

  await w.call("plan.revise", { plan_id: plan.id, revision: 1, goal: "Greet in one" });
  await w.call("space.set_mode", { space_id: plan.space_id, mode: "agent" });
  await button(page, "Reject").click();
  await expect(page.getByRole("dialog")).toContainText("only with the next message");
  await submitDialog(page, "Reject", { Reason: "Still too big" });
  await expect(region(page, BAR)).toContainText("The agent is not at work");
});

test("a blocked call covers no control, and is shown once", async ({ page, w, model }) => {
  model.script = act([call("bash", { command: "true", network: true })]);
  const plan = await w.plan([step("a")]);
  await w.call("plan.revise", {
    plan_id: plan.id,
    revision: 1,
    goal: "A goal that takes up several lines. ".repeat(4),
  });
  await w.call("plan.approve", { plan_id: plan.id, revision: 2 });
  await page.setViewportSize(LAPTOP);
  await page.goto(plan.spaceUrl);
  const overlay = panel(page, "Guardrails");
  await expect(button(overlay, "Allow once")).toBeInViewport({ ratio: 1 });
  await expect(article(page, "Build a")).toContainText("at the foot of the page");
  await expect(button(page, "Allow once")).toHaveCount(1);
  for (const control of [button(page, "Stop the goal"), button(article(page, "Build a"), /^Stop/)]) {
    await expect.poll(() => isInReach(control)).toBe(true);
  }

  await page.goto(`${plan.url}?step=a`);
  await expect(button(overlay, "Allow once")).toBeVisible();
  for (const name of ["Edit step", "Remove step", "Cancel plan"])
    expect(await isInReach(button(page, name))).toBe(true);

  await page.setViewportSize(PHONE);
  await page.goto(plan.spaceUrl);
  await button(overlay, "Decide later").click();
  await expect(button(article(page, "Build a"), "Allow once")).toBeVisible();
  for (const control of [tab(page, "Plan Studio"), button(page, "Side panel"), button(page, "Send")]) {
    expect(await isInReach(control)).toBe(true);
  }
});

test("on a phone, a plan is read as a list or a graph, and approved", async ({ page, w }) => {
  await page.setViewportSize(PHONE);
  const plan = await w.plan([step("a"), step("b", "a"), step("c", "b"), { ...step("d", "c"), check: "true" }]);
  await page.goto(plan.url);
  await expect(page.getByRole("rowheader")).toContainText(["a.txt", "b.txt", "c.txt", /d\.txt.*true/s]);
  await button(page, "Graph").click();
  await expect(card(page, "b")).toBeInViewport();
  await expect.poll(async () => (await card(page, "b").boundingBox())!.width).toBeGreaterThan(140);
  await card(page, "b").click();
  expect((await panel(page, "Step inspector").boundingBox())!.height).toBeGreaterThan(PHONE.height / 2);
  await button(page, "Close").click();
  await expect(button(page, "Approve plan")).toBeInViewport({ ratio: 1 });
  await button(page, "Approve plan").click();
  await expect(card(page, "a")).toContainText("Done");
});
