/** Triggers: their settings, and the conversations and runs that they start. */

import { article, button, expect, field, generateKey, link, panel, region, row, submitDialog, test } from "../world";
import { webhookTrigger } from "../world/outside";
import { postSigned } from "../world/webhooks";
import { promptNode, type Workspace } from "../world/workspace";

const stored = async (w: Workspace) => (await w.call("trigger.list", {})).items;

test("a webhook's trigger is made with a new key, and its ticket opens a conversation as plain text", async ({
  page,
  w,
}) => {
  await w.call("agent.create", { name: "Engineer" });
  await page.goto(w.url("/settings/triggers"));
  await button(page, "New trigger").click();
  await field(page, "Set off by").selectOption("A signed webhook");
  const key = await generateKey(page, "TRACKER_KEY");
  await submitDialog(page, "Save", { Name: "Tracker" });
  const url = await article(page, "Tracker").locator("code").innerText();

  const body = `<b>Bold</b> **bold** [here](https://elsewhere.example)\n${"A line of a log\n".repeat(400)}The last line`;
  const ticket = { title: "Refunds are short", body, url: "https://tracker.example/7" };
  expect(await postSigned(url, key, ticket)).toBe(202);
  await link(page, "Tracker").click();
  await expect(link(region(page, "Firings"), "Refunds are short")).toHaveAttribute("href", ticket.url);
  await link(page, "Open the conversation").click();

  const message = article(page, "From a webhook");
  await expect(message).toContainText(/Trigger .Tracker/);
  await expect(message).toContainText("<b>Bold</b> **bold** [here]");
  await expect(message.getByRole("link")).toHaveAttribute("href", ticket.url);
  await expect(message).not.toContainText("The last line");
  await button(message, "The whole text").click();
  await expect(message).toContainText("The last line");
  await expect(article(page, "Engineer")).toContainText("Done.");

  await page.goto(w.url("/settings/audit"));
  await expect(row(page, "trigger.fire")).toContainText(/Trigger .Tracker/);
  await expect(field(page, "Person")).not.toContainText("Tracker");
  await page.goto(w.url("/settings/secrets"));
  await expect(row(page, "TRACKER_KEY")).toContainText(/Tracker.*Trigger/);
});

test("a schedule is made, disabled, edited and deleted, while a member only reads", async ({ page, w, colleague }) => {
  await w.call("agent.create", { name: "Engineer" });
  await page.goto(w.url("/settings/triggers"));
  await button(page, "New trigger").click();
  await field(page, "Set off by").selectOption("A schedule");
  await field(page, "Name").fill("Yearly");
  await field(page, "Prompt").fill("Plan the upgrades");
  await field(page, "Schedule (cron)").fill("every day");
  await button(page, "Save").click();
  await expect(field(page, "Schedule (cron)")).toHaveAccessibleDescription(/refused/);
  await submitDialog(page, "Save", { "Schedule (cron)": "0 9 1 7 *", "Time zone": "Asia/Karachi" });
  const card = article(page, "Yearly");
  await expect(card.locator("time")).toHaveAttribute("datetime", /-07-01T04:00/);

  await card.getByRole("switch").click();
  await expect(card).not.toContainText("Next due");
  await button(card, "Edit trigger").click();
  await submitDialog(page, "Save", { Prompt: "Plan the big upgrades" });
  expect(await stored(w)).toMatchObject([
    { enabled: false, on: { time_zone: "Asia/Karachi" }, starts: { prompt: "Plan the big upgrades" } },
  ]);

  await colleague.goto(w.url("/settings/triggers"));
  await expect(article(colleague, "Yearly")).toContainText("Disabled");
  await expect(colleague.getByRole("main").getByRole("button")).toHaveCount(0);
  await expect(link(colleague, "Notifications")).toBeHidden();

  await link(page, "Yearly").click();
  await button(page, "Delete").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("No triggers yet")).toBeVisible();
});

test("a new trigger does not replace one that took its name while the form was open", async ({ page, w }) => {
  const agent = await w.call("agent.create", { name: "Engineer" });
  await page.goto(w.url("/settings/triggers"));
  await button(page, "New trigger").click();
  await field(page, "Set off by").selectOption("A schedule");
  await field(page, "Name").fill("Tracker");
  await field(page, "Schedule (cron)").fill("0 9 1 7 *");
  await field(page, "Prompt").fill("Plan the upgrades");
  await webhookTrigger(w, { kind: "plan", agent_id: agent.id });
  await button(page, "Save").click();
  await expect(field(page, "Name")).toHaveAccessibleDescription(/This name is taken/);
  expect(await stored(w)).toMatchObject([{ on: { kind: "webhook" } }]);
});

test("a pipeline's run names its trigger, and a firing that starts nothing says why", async ({ page, w }) => {
  const pipeline = await w.pipeline([promptNode("a")]);
  const trigger = await webhookTrigger(w, { kind: "pipeline", pipeline_id: pipeline.id, input: { team: "Payments" } });
  await page.goto(trigger.url);
  await button(page, "Edit trigger").click();
  await submitDialog(page, "Save", { "Input's value": "Refunds" });
  expect(await stored(w)).toMatchObject([{ starts: { input: { team: "Refunds" } } }]);

  await trigger.fire({ title: "First ticket", url: "ftp://tracker.example/1" });
  await expect(region(page, "Firings").getByRole("link")).toHaveText(["Open the run"]);
  await link(page, "Open the run").click();
  await expect(panel(page, "Run overview")).toContainText(/Started by.*Trigger .Tracker/);
  await page.goto(w.url("/pipelines"));
  await expect(row(page, "Nightly review").last()).toContainText(/Trigger .Tracker/);

  const needy = { ...promptNode("a"), config: { agentId: "Engineer", prompt: "Do {{input.missing}}" } };
  await w.call("pipeline.save", { name: pipeline.name, nodes: [needy] });
  await trigger.fire({ title: "Second ticket" });
  await page.goto(trigger.url);
  await expect(page.getByRole("listitem").filter({ hasText: "Second ticket" })).toContainText("Nothing was started.");
});

test("a label's trigger says when its forge cannot be read", async ({ page, w, gitHost }) => {
  await w.call("agent.create", { name: "Engineer" });
  await w.call("secret.set", { name: "FORGE", value: "dummy-wrong-token" });
  const { url } = gitHost.offerOnForge(w.checkout());
  await w.call("repo.add", { name: "app", url, forge: { kind: "gitea", token_secret: "FORGE" } });
  await page.goto(w.url("/settings/triggers"));
  await button(page, "New trigger").click();
  await submitDialog(page, "Save", { Name: "Labelled", Label: "agent" });
  await expect(article(page, "Labelled")).toContainText(/The label “.agent.” on an issue of .app/);
  await expect(article(page, "Labelled")).toContainText(/cannot be read for now.*does not accept the token/);
});
