import type { Page } from "@playwright/test";
import type { Schemas } from "@/api/types";
import {
  act,
  button,
  call,
  centreOf,
  drag,
  expect,
  field,
  Gate,
  link,
  panel,
  PHONE,
  region,
  row,
  signIn,
  step,
  submitDialog,
  test,
} from "../world";
import { promptNode } from "../world/workspace";

const graph = (page: Page) => page.locator(".react-flow");
const node = (page: Page, key: string) =>
  graph(page)
    .getByRole("button")
    .filter({ has: page.getByText(key, { exact: true }) });
const form = (page: Page) => panel(page, "Node");
const status = (page: Page) => page.locator(".pipeline-heading").getByRole("status");

async function addNode(page: Page, type: string) {
  await button(page, "Add node").click();
  await page.getByRole("menuitem", { name: type }).click();
  await expect(form(page).getByRole("heading")).toHaveText(type);
}

async function save(page: Page, version: number) {
  await button(page, "Save").click();
  await expect(status(page)).toHaveText(`Version ${version}`);
}

test("a team and a pipeline are made, and its run leaves a plan for a person", async ({ page, w, model }) => {
  for (const name of ["Planner", "Reviewer", "Tester"]) await w.call("agent.create", { name });
  await w.call("repo.add", { name: "app", url: w.checkout() });
  await page.goto(w.url("/settings/teams"));
  await button(page, "New team").click();
  await field(page, "Leader").selectOption("Reviewer");
  await field(page, "Tester").check();
  await submitDialog(page, "Save", { Name: "Critics" });

  await page.goto(w.url());
  await link(page, "Pipelines").click();
  await link(page, "New pipeline").click();
  await field(page, "Name").fill("Ticket to plan");

  await button(page, "Open a conversation").click();
  await field(form(page), "Agent").selectOption("Planner");
  await field(page, "Title").fill("{{input.ticket.title}}");
  await field(page, "app").check();
  await button(page, "Add extra").click();
  await page.keyboard.type("mode");
  await page.keyboard.press("Tab");
  await page.keyboard.type("plan");
  await expect(field(page, "Dispatch mode")).toBeHidden();

  await addNode(page, "Prompt an agent");
  await expect(field(page, "Conversation")).toHaveValue("{{space.space_id}}");
  await field(page, "Prompt").fill("Plan this: {{input.ticket.body}}");
  await expect(field(page, "Dispatch mode")).toBeHidden();

  await addNode(page, "Dispatch a team");
  await field(page, "Team").selectOption("Critics");
  await expect(field(page, "Dispatch mode")).toHaveValue("allParallel");
  await field(page, "Prompt").fill("Criticise ");
  await button(page, "Insert a placeholder in Prompt").click();
  await page.getByRole("menuitem", { name: "{{agent.plan_id}}" }).click();
  await expect(field(page, "Prompt")).toBeFocused();
  await page.keyboard.type(" briefly");
  await expect(field(page, "Prompt")).toHaveValue("Criticise {{agent.plan_id}} briefly");

  await addNode(page, "Record decisions");
  await field(page, "Meeting id").fill("triage");
  await field(page, "Title").fill("Triage");
  await field(page, "Decisions").fill("{{team.outputs.0.message}}");
  await expect(field(page, "Dispatch mode")).toBeHidden();
  await save(page, 1);

  const gate = new Gate();
  const plan = act([gate, call("submit_plan", { goal: "The greeting is spelt right", nodes: [step("typo")] })]);
  model.script = (ask) => (ask.prompt.includes("Criticise plan_") ? ["- Test the greeting first"] : plan(ask));
  await button(page, "Run").click();
  await submitDialog(page, "Run", {
    "ticket.title": "A typo",
    "ticket.body": "It says {{input.ticket.title}} <b>Helo</b>",
  });
  await expect(node(page, "space")).toContainText("Done");
  await expect(node(page, "agent")).toContainText("Running");
  await expect(node(page, "team")).toContainText("Pending");
  gate.open();
  await expect(status(page)).toHaveText("Completed");

  await node(page, "team").click();
  await expect(region(page, "Output").getByRole("heading", { level: 3 })).toHaveText(["Reviewer", "Tester"]);
  await link(region(page, "Conversations"), "Tester").click();
  await expect(page.getByText("Test the greeting first")).toBeVisible();
  await link(page, "Sent by a pipeline").click();
  await node(page, "decisions").click();
  await expect(link(page, "1 decision is in memory")).toBeVisible();
  await page.keyboard.press("Escape");

  await link(region(page, "Plans"), "Review plan").click();
  await expect(button(page, "Approve plan")).toBeEnabled();
  await link(page, /^A typo/).click();
  await expect(page.getByText("Plan this: It says {{input.ticket.title}} <b>Helo</b>")).toBeVisible();
  await expect(button(page, "Mode: Plan")).toBeVisible();
  await link(page, "Pipelines").click();
  await expect(row(region(page, "Recent runs"), "Ticket to plan")).toContainText(/Completed4Team admin/);
});

test("violations and warnings show at their nodes, and what is refused is not lost", async ({ page, w }) => {
  const space: Schemas["PipelineNode"] = {
    key: "open",
    type: "messaging.createSpace",
    config: { agentId: "Engineer", extras: { conversationMode: "plan", retries: 3 } },
  };
  const pipeline = await w.pipeline([space, promptNode("ask"), promptNode("check", "ask")]);
  await page.goto(pipeline.url);
  await expect(node(page, "open")).toContainText("Warning");
  await expect(node(page, "ask")).toContainText("Engineer");
  await node(page, "open").click();
  await expect(form(page)).toContainText("extras.conversationMode is ignored");
  await field(page, "Name of extra 1").fill("mode");
  await field(page, "Value of extra 1").fill("planning");
  await node(page, "ask").click();
  await field(page, "Prompt").fill("Read {{check.message}}");
  await expect(button(page, "Run")).toBeDisabled();
  await button(page, "Save").click();

  await expect(page.getByRole("alert")).toContainText("there are 2 violations");
  await expect(node(page, "ask")).toContainText("Bad placeholder");
  await expect(node(page, "check")).toContainText("Engineer");
  await node(page, "open").click();
  await expect(form(page)).toContainText('"planning" is no mode');
  await expect(form(page)).not.toContainText("not an ancestor");
  await field(page, "Value of extra 1").fill("plan");

  await drag(page, node(page, "check").locator(".source"), await centreOf(node(page, "ask").locator(".target")));
  await button(page, "Save").click();
  await expect(node(page, "check")).toContainText("Cycle");
  await expect(page.locator(".react-flow__edge.invalid")).toHaveCount(2);
  await field(page, "check depends on ask").dispatchEvent("click");
  await button(page, /^Remove the dependency/).click();
  await save(page, 2);
  await expect(page.getByRole("alert")).toBeHidden();
  expect((await w.call("pipeline.get", { pipeline_id: pipeline.id })).nodes).toMatchObject([
    { config: { agentId: "Engineer", extras: { mode: "plan", retries: 3 } } },
    { dependsOn: ["check"] },
    { dependsOn: [] },
  ]);
});

test("nodes are edited from the keyboard, and a new key takes its placeholders along", async ({ page, w }) => {
  const last = { ...promptNode("c", "b"), config: { agentId: "Engineer", prompt: "Sum up {{a.message}}" } };
  const pipeline = await w.pipeline([promptNode("a"), promptNode("b", "a"), last, promptNode("d")]);
  await page.goto(pipeline.url);
  await node(page, "a").press("Enter");
  await expect(form(page)).toBeFocused();
  await button(page, "Change key").press("Enter");
  await field(page, "Key").fill("b");
  await page.keyboard.press("Enter");
  await expect(field(page, "Key")).toHaveJSProperty("validationMessage", "This key is taken.");
  await submitDialog(page, "Change key", { Key: "first" });

  await node(page, "b").press("Enter");
  await button(page, "Remove node").press("Enter");
  await submitDialog(page, "Remove");
  await node(page, "d").press("Enter");
  await field(form(page), "c").press("Space");
  await page.keyboard.press("Escape");
  await expect(node(page, "d")).toBeFocused();
  await field(page, "Name").press("Enter");
  await expect(status(page)).toHaveText("Version 2");
  expect((await w.call("pipeline.get", { pipeline_id: pipeline.id })).nodes).toMatchObject([
    { key: "first" },
    { key: "c", dependsOn: ["first"], config: { prompt: "Sum up {{first.message}}" } },
    { key: "d", dependsOn: ["c"] },
  ]);
});

test("unsaved edits outlast a reload, and replace another's version only when told to", async ({ page, w }) => {
  const pipeline = await w.pipeline([promptNode("a")]);
  const theirs = (prompt: string) =>
    w.call("pipeline.configure_node", { pipeline_id: pipeline.id, key: "a", config: { prompt } });
  const stored = async () => (await w.call("pipeline.get", { pipeline_id: pipeline.id })).nodes[0]!.config;
  page.on("dialog", (question) => void question.accept());
  await page.goto(`${pipeline.url}?node=a`);
  await field(page, "Prompt").fill("Mine");
  await page.reload();
  await expect(field(page, "Prompt")).toHaveValue("Mine");

  await theirs("Theirs");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("Someone else has saved version 2");
  expect(await stored()).toMatchObject({ prompt: "Theirs" });
  await button(page, "Save mine over it").click();
  await expect(status(page)).toHaveText("Version 3");
  expect(await stored()).toMatchObject({ prompt: "Mine" });

  await node(page, "a").click();
  await field(page, "Prompt").fill("Second thoughts");
  await button(page, "Discard changes").click();
  await submitDialog(page, "Discard changes");
  await expect(field(page, "Prompt")).toHaveValue("Mine");

  await button(page, "Delete pipeline").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("No pipelines yet")).toBeVisible();
});

test("a failed node says why and is retried, and a run is cancelled", async ({ page, w, model }) => {
  const broken = new Set(["Do a", "Do b"]);
  model.script = ({ prompt }) => {
    if ([...broken].some((it) => prompt.includes(it))) return [{ refuse: "out of order" }];
    return prompt.includes("Do c") ? [new Gate()] : ["All **well**."];
  };
  await w.pipeline([promptNode("a"), promptNode("b"), promptNode("c", "a", "b")]);
  await page.goto(w.url("/pipelines"));
  await button(page, "Run").click();
  await submitDialog(page, "Run");
  await expect(status(page)).toHaveText("Failed");
  await expect(node(page, "c")).toContainText("Blocked");
  await expect(page.locator(".pipeline-heading")).toContainText(/0 of 3 done.*2 failed.*1 blocked/);
  await expect(panel(page, "Run overview")).toContainText("out of order");

  broken.clear();
  await node(page, "a").click();
  await button(form(page), "Retry").click();
  await expect(region(page, "Output").locator("strong")).toHaveText("well");
  await expect(node(page, "b")).toContainText("Failed");
  await button(page, "Retry what failed").click();
  await expect(node(page, "c")).toContainText("Running");

  await button(page, "Cancel run").click();
  await submitDialog(page, "Cancel run");
  await expect(status(page)).toHaveText("Cancelled");
  await expect(node(page, "c")).toContainText(/Cancelled|Stopped/);
  await expect(button(page, /Retry|Cancel run/)).toHaveCount(0);
});

test("a turn that owed a plan and gave none shows as that", async ({ page, w }) => {
  const space = await w.space("plan");
  const config = { agentId: "Engineer", prompt: "Plan it", spaceId: space.id };
  const pipeline = await w.pipeline([{ key: "plan", type: "promptAgent", config }]);
  const run = await w.call("pipeline.start", { pipeline_id: pipeline.id });
  await page.goto(w.url(`/pipelines/runs/${run.id}?node=plan`));
  await expect(status(page)).toHaveText("Completed");
  await expect(form(page)).toContainText("The agent finished without a plan.");
  await button(form(page), "Close").click();
  await expect(panel(page, "Run overview")).toContainText("planThe agent finished without a plan.");
  await expect(node(page, "plan")).toContainText("No plan");
  await expect(page.locator(".pipeline-heading")).toContainText("No plan");
});

test("a viewer reads a pipeline, and can neither change nor run it", async ({ page, w }) => {
  const pipeline = await w.pipeline([promptNode("a")]);
  await signIn(page, w.server, (await w.token("viewer")).token);
  await page.goto(w.url("/pipelines"));
  await expect(link(page, pipeline.name)).toBeVisible();
  await expect(button(page, "Run").or(link(page, "New pipeline"))).toHaveCount(0);
  await link(page, pipeline.name).click();
  await node(page, "a").click();
  await expect(field(page, "Prompt")).toBeDisabled();
  await expect(button(page, /Save|Run|Add node|Remove|Delete|Change key/)).toHaveCount(0);
});

test("a team is changed and deleted, and a new one cannot take its name", async ({ page, w }) => {
  const lead = await w.call("agent.create", { name: "Lead" });
  const tester = await w.call("agent.create", { name: "Tester" });
  await w.call("team.save", { name: "Critics", leader_id: lead.id, member_ids: [tester.id] });
  await page.goto(w.url("/settings/teams"));
  await button(page, "Edit team").click();
  await field(page, "Leader").selectOption("Tester");
  await field(page, "Lead").uncheck();
  await submitDialog(page, "Save");
  expect((await w.call("team.list", {})).items).toMatchObject([{ leader_id: tester.id, member_ids: [tester.id] }]);

  await button(page, "New team").click();
  await field(page, "Name").fill("Critics");
  await button(page, "Save").click();
  await expect(field(page, "Name")).toHaveAccessibleDescription(/This name is taken/);
  await page.keyboard.press("Escape");
  await button(page, "Delete").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("No teams yet")).toBeVisible();
});

test("a run needs its inputs, and starts once however often Run is pressed while replies are lost", async ({
  page,
  w,
}) => {
  const pipeline = await w.pipeline([
    { ...promptNode("a"), config: { agentId: "Engineer", prompt: "Do {{input.task}}" } },
  ]);
  const dialog = page.getByRole("dialog");
  await page.goto(pipeline.url);
  await button(page, "Run").click();
  for (const blank of ["", "  "]) {
    await field(dialog, "task").fill(blank);
    await button(dialog, "Run").click();
    await expect(field(dialog, "task")).toHaveJSProperty("validity.valid", false);
  }

  await page.route("**/pipeline.start", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await field(dialog, "task").fill("it");
  await button(dialog, "Run").click();
  await expect(dialog).toContainText("The server did not answer");
  await page.unroute("**/pipeline.start");
  await submitDialog(page, "Run");
  await expect(status(page)).toHaveText("Completed");
  expect((await w.call("pipeline_run.list", {})).items).toHaveLength(1);
});

test("a plan's text reaches the next node, and its card follows a decision made elsewhere", async ({
  page,
  w,
  model,
}) => {
  const submit = act([call("submit_plan", { goal: "Round refunds", nodes: [step("rounding")] })]);
  model.script = (ask) => (ask.prompt.includes("Review:") ? ["Fine."] : submit(ask));
  const space = await w.space("plan");
  const planner = { ...promptNode("agent"), config: { agentId: "Engineer", prompt: "Plan it", spaceId: space.id } };
  const pipeline = await w.pipeline([planner, promptNode("critic", "agent")]);
  await page.goto(`${pipeline.url}?node=critic`);
  await field(page, "Prompt").fill("Review: ");
  await button(page, "Insert a placeholder in Prompt").click();
  await page.getByRole("menuitem", { name: "{{agent.plan}}" }).click();
  await save(page, 2);
  await button(page, "Run").click();
  await submitDialog(page, "Run");
  await expect(status(page)).toHaveText("Completed");
  expect(model.asks.at(-1)?.prompt).toMatch(/Review: .*Round refunds.*Write the file rounding\.txt/s);

  await expect(region(page, "Plans")).toContainText("Proposed");
  const [plan] = (await w.call("plan.list", {})).items;
  await w.call("plan.reject", { plan_id: plan!.id, revision: 1 });
  await expect(region(page, "Plans")).toContainText("Rejected");

  await expect(link(page, pipeline.name)).toBeVisible();
  await w.call("pipeline.delete", { pipeline_id: pipeline.id });
  await page.reload();
  await expect(page.getByText("The pipeline has been deleted")).toBeVisible();
  await expect(link(page, pipeline.name)).toBeHidden();
});

test("a violation goes once its own field has been filled in", async ({ page, w }) => {
  await page.goto((await w.pipeline([promptNode("a")])).url);
  await addNode(page, "Prompt an agent");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("there are 2 violations");
  await node(page, "agent").click();
  await field(form(page), "Agent").selectOption("Engineer");
  await expect(form(page)).not.toContainText("agentId is blank");
  await expect(form(page)).toContainText("prompt is blank");
  await field(page, "Prompt").fill("Go");
  await expect(page.getByRole("alert")).toBeHidden();
});

test("on a phone, the tables of pipelines keep each word whole", async ({ page, w }) => {
  const pipeline = await w.pipeline([promptNode("a")], "Reconciliation");
  await w.call("pipeline.start", { pipeline_id: pipeline.id });
  await page.setViewportSize(PHONE);
  await page.goto(w.url("/pipelines"));
  const names = link(page, "Reconciliation");
  await expect(names).toHaveCount(2);
  for (const name of await names.all()) expect((await name.boundingBox())!.height).toBeLessThan(25);
});
