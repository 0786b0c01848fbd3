/** Two people at once. What each approves is what they saw, and nothing that they typed vanishes without a word. */

import type { Page } from "@playwright/test";
import {
  act,
  article,
  button,
  call,
  card,
  composer,
  expect,
  field,
  group,
  link,
  panel,
  pressOnceGone,
  region,
  say,
  step,
  stepOf,
  submitDialog,
  tab,
  test,
} from "../world";
import type { Model } from "../world/model";
import { promptNode, type Workspace } from "../world/workspace";

const TOO_SOON = "nothing was approved";
const SAVE = "Save as a new revision";
const QUESTION = { question: "Which store?", options: ["Postgres", "Redis"], allow_free_text: true };

async function blockCalls(w: Workspace, model: Model, ...commands: string[]) {
  await w.call("workspace.configure", { guardrails: [{ command: "echo", verdict: "ask" }] });
  model.script = act(commands.map((command) => call("bash", { command })));
  await w.turn((await w.space()).id, "Go");
}

const pendingCalls = async (w: Workspace) => (await w.call("approval.list", { status: "pending" })).items;

async function editStep(page: Page, key: string, values: Record<string, string>) {
  await card(page, key).click();
  await button(page, "Edit step").click();
  await submitDialog(page, SAVE, values);
}

for (const [place, path] of [
  ["overlay", ""],
  ["inbox", "/inbox"],
]) {
  test(`in the ${place}, a click meant for a call that a colleague has just allowed does not allow the next`, async ({
    page,
    colleague,
    w,
    model,
  }) => {
    await blockCalls(w, model, "echo harmless", "echo unread");
    await page.goto(w.url(path));
    const allow = button(page, "Allow once");
    await expect(allow.first()).toBeEnabled();
    await expect(allow.last()).toBeEnabled();
    await pressOnceGone(page.getByRole("main"), "echo harmless", "Allow once");

    await colleague.goto(w.url());
    await button(colleague, "Allow once").click();
    await expect(page.getByText(TOO_SOON)).toBeVisible();
    await expect(allow).toBeEnabled();
    expect(await pendingCalls(w)).toMatchObject([{ arguments: { command: "echo unread" } }]);

    await allow.click();
    await expect.poll(() => model.asks.at(-1)?.results.join()).toMatch(/harmless.*unread/s);
  });
}

test("the loser of a race is told who won, by name, and the refusal stays with its page", async ({
  page,
  colleague,
  w,
  model,
}) => {
  await blockCalls(w, model, "echo first");
  await page.goto(w.url());
  await colleague.goto(w.url());
  await page.route("**/approval.decide", async (route) => {
    await button(colleague, "Allow once").click();
    await expect(panel(colleague, "Guardrails")).toBeHidden();
    await route.continue();
  });
  await button(page, "Allow once").click();
  const refusal = page.getByRole("alert").filter({ hasText: "already been decided" });
  await expect(refusal).toContainText("This request is already approved by Team member");
  await link(page, "Pipelines").click();
  await expect(refusal).toBeHidden();
});

test("someone who is typing a denial is told that a colleague has allowed the call", async ({
  page,
  colleague,
  w,
  model,
}) => {
  await blockCalls(w, model, "echo first");
  await page.goto(w.url("/inbox"));
  await button(page, "Deny").click();
  await field(page, "Reason").fill("Not on <b>production</b>");
  await colleague.goto(w.url("/inbox"));
  await button(colleague, "Allow once").click();

  const notice = page.getByRole("alert");
  await expect(notice).toContainText(/Approved.*Team member.*was not sent.*Not on <b>production<\/b>/);
  await expect(colleague.getByRole("alert")).toBeHidden();
  await button(notice, "Dismiss").click();
  await expect(notice).toBeHidden();
});

test("a half-typed answer outlasts a reload, and is handed back when a colleague answers first", async ({
  page,
  colleague,
  w,
  model,
}) => {
  model.script = act([call("ask_user", { questions: [QUESTION] })]);
  const space = await w.space();
  await w.turn(space.id, "Add a cache");
  await page.goto(space.url);
  await field(page, "Or write your own answer").fill("SQLite, because");
  await page.reload();
  await expect(field(page, "Or write your own answer")).toHaveValue("SQLite, because");

  await colleague.goto(w.url("/inbox"));
  await field(colleague, "Redis").check();
  await button(colleague, "Send answers").click();
  await expect(page.getByRole("alert")).toContainText(/Answered.*Team member.*SQLite, because/);
  await expect(colleague.getByText("Nothing is waiting for you")).toBeVisible();
  await expect(colleague.getByRole("alert")).toBeHidden();
});

test("the composer warns that a message withdraws the questions that wait", async ({ page, w, model }) => {
  model.script = (ask) =>
    ask.prompt.includes("Add a cache") ? act([call("ask_user", { questions: [QUESTION] })])(ask) : ["A database."];
  await page.goto((await w.space()).url);
  await say(page, "Add a cache");
  await field(page, "Postgres").check();
  await composer(page).fill("What do you mean by store?");
  await expect(page.getByText("Sending this message withdraws")).toBeVisible();
  await composer(page).press("Enter");
  await expect(page.getByRole("alert")).toContainText(/Withdrawn.*Postgres/);
  await expect(group(page, "The agent has a question")).toContainText("Withdrawn");
  await expect(button(page, /^ask_user/)).toContainText("Not answered");
});

test("a plan's row does not approve a colleague's revision until its changes have been seen", async ({
  page,
  colleague,
  w,
}) => {
  const space = await w.space("plan");
  await page.goto(space.url);
  await expect(page.getByText("No messages yet")).toBeVisible();
  const plan = await w.call("plan.submit", { space_id: space.id, goal: "Greet", nodes: [step("a")] });
  await expect(card(page, "a")).toBeVisible();
  await tab(page, "Conversation").click();
  const row = article(page, "Plan");
  await expect(button(row, "Approve and run")).toBeEnabled();
  await pressOnceGone(page.getByRole("main"), "Revision 1", "Approve and run");

  await colleague.goto(`${space.url}/plans/${plan.id}`);
  await editStep(colleague, "a", { Description: "Delete everything" });
  await expect(button(colleague, "Approve plan")).toBeEnabled();
  await expect(row).toContainText(/Revision 2.*By.*Team member.*has changed since you saw revision 1/);
  await page.reload();
  await expect(button(row, "Approve and run")).toHaveJSProperty("disabled", true);
  expect(await w.call("plan.get", { plan_id: plan.id })).toMatchObject({ status: "proposed" });

  await link(row, "See what changed").click();
  await expect(article(page, "a")).toContainText("+Delete everything");
  await button(page, "Approve plan").click();
  await expect.poll(() => w.call("plan.get", { plan_id: plan.id })).toMatchObject({ revision: 2, status: "completed" });
});

test("Plan Studio holds approval back for each revision that arrives while it is being read", async ({
  page,
  colleague,
  w,
}) => {
  const plan = await w.plan([step("a"), step("b")]);
  await page.goto(`${plan.url}?step=a`);
  const [bar, approve] = [region(page, "Approval and progress"), button(page, "Approve plan")];
  await expect(approve).toBeEnabled();
  await colleague.goto(plan.url);
  await editStep(colleague, "b", { Check: "make deploy" });
  await expect(bar).toContainText("has changed since you saw revision 1");
  await expect(approve).toHaveJSProperty("disabled", true);
  await link(bar, "See what changed").click();
  await expect(article(page, "b")).toContainText("+make deploy");
  await expect(approve).toBeEnabled();

  await button(colleague, "Add step").click();
  await submitDialog(colleague, SAVE, { Title: "Clean up", Key: "c", Description: "Drop the tables" });
  await expect(page.getByText("The plan is at revision 3, which this comparison does not end at")).toBeVisible();
  await expect(approve).toHaveJSProperty("disabled", true);
  await link(bar, "See what changed").click();
  await expect(article(page, "c")).toContainText("+Drop the tables");
  await expect(approve).toBeEnabled();
});

test("an edit is applied to a revision that arrives meanwhile, even one without its step", async ({
  page,
  colleague,
  w,
}) => {
  const plan = await w.plan([step("a"), step("b")]);
  const stored = () => w.call("plan.get", { plan_id: plan.id });
  const dialog = page.getByRole("dialog");
  await page.goto(`${plan.url}?step=a`);
  await button(page, "Edit step").click();
  await field(dialog, "Description").fill("Mine");
  await colleague.goto(plan.url);
  await editStep(colleague, "a", { Check: "make test" });
  await expect(dialog).toContainText(/Revision 2 arrived while you were editing.*\+make test/);
  await submitDialog(page, SAVE);
  expect((await stored()).nodes[0]).toMatchObject({ description: "Mine", check: "make test" });
  await expect(button(page, "Approve plan")).toHaveJSProperty("disabled", true);

  await button(page, "Edit step").click();
  await field(dialog, "Description").fill("Mine again");
  await expect(panel(colleague, "Step inspector")).toContainText("Mine");
  await button(colleague, "Remove step").click();
  await submitDialog(colleague, "Remove");
  await expect(dialog).toContainText("Revision 4 no longer has this step");
  await submitDialog(page, SAVE);
  expect((await stored()).nodes).toMatchObject([{ key: "b" }, { key: "a", description: "Mine again" }]);
});

test("someone who is typing a rejection is told that a colleague has approved the plan", async ({
  page,
  colleague,
  w,
}) => {
  const plan = await w.plan([step("a")]);
  await page.goto(plan.url);
  await button(page, "Reject").click();
  await field(page, "Reason").fill("Too risky");
  await colleague.goto(plan.url);
  await button(colleague, "Approve plan").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("the plan has moved on (Completed, revision 1)");
  await expect(field(dialog, "Reason")).toHaveValue("Too risky");
  await expect(button(dialog, "Reject")).toBeDisabled();
});

test("Run does not start a version of a pipeline that a colleague has just saved", async ({ page, colleague, w }) => {
  const pipeline = await w.pipeline([
    { ...promptNode("a"), config: { agentId: "Engineer", prompt: "Do {{input.task}}" } },
  ]);
  const runs = async () => (await w.call("pipeline_run.list", {})).items;
  const dialog = page.getByRole("dialog");
  await page.goto(pipeline.url);
  await button(page, "Run").click();
  await field(dialog, "task").fill("the tidying");

  await colleague.goto(`${pipeline.url}?node=a`);
  await field(colleague, "Prompt").fill("Undo {{input.task}}");
  await button(colleague, "Save").click();
  await expect(colleague.getByText("Version 2")).toBeVisible();
  await button(dialog, "Run").click();
  await expect(dialog).toContainText("Someone has saved version 2");
  await expect(button(dialog, "Run")).toBeDisabled();
  expect(await runs()).toEqual([]);

  await button(dialog, "Cancel").click();
  await button(page, "Run").click();
  await expect(field(dialog, "task")).toHaveValue("the tidying");
  await submitDialog(page, "Run");
  expect(await runs()).toMatchObject([{ version: 2 }]);
});

test("Publish anyway does not publish a merge that a colleague has made since", async ({
  page,
  colleague,
  w,
  model,
}) => {
  model.script = (ask) => act([call("write_file", { path: `${stepOf(ask.prompt)}.txt`, content: "Hello\n" })])(ask);
  const plan = await w.plan([{ ...step("a"), check: "test ! -f b.txt" }, step("b", "a")], { repo: true });
  const failedMerge = async () => (await w.call("plan.get", { plan_id: plan.id })).merge?.run_id;
  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  await page.goto(plan.url);
  await colleague.goto(plan.url);
  await button(page, "Publish anyway").click();
  const shown = await failedMerge();

  await page.route("**/ticket.skip", async (route) => {
    await button(colleague, "Retry the merge").click();
    await expect.poll(async () => (await failedMerge()) ?? shown).not.toBe(shown);
    await route.continue();
  });
  const reply = page.waitForResponse("**/ticket.skip");
  await button(page.getByRole("dialog"), "Publish anyway").click();
  expect((await reply).status()).toBe(409);
  await expect(page.getByRole("alert")).toBeVisible();
  expect(await w.call("plan.get", { plan_id: plan.id })).toMatchObject({ status: "failed", branches: [] });
});
