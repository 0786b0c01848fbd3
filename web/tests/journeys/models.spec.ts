/** What a person sees when a model is away or misbehaves, and what its calls cost. */

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ur } from "@/i18n/ur";
import {
  article,
  button,
  call,
  expect,
  field,
  Gate,
  group,
  region,
  row,
  say,
  signIn,
  step,
  stepOf,
  tab,
  test,
} from "../world";
import { Model } from "../world/model";
import { startServer } from "../world/server";
import { Workspace } from "../world/workspace";

/** Each of the scripted model's calls then costs $0.05. */
const PRICE = { input: 3, output: 20 };
const SOME_RESERVED = /Reserved \$(?!0\.00)/;

test("a step waits for a model that is away, and goes on by itself", async ({ page, w, model }) => {
  model.script = () => [{ refuse: "overloaded", status: 503 }];
  await page.goto((await w.plan([step("a")])).url);
  await button(page, "Approve plan").click();
  await expect(button(page, /^Build a/)).toContainText("Waiting for model");
  await tab(page, "Conversation").click();
  const block = article(page, "Build a");
  await expect(block).toContainText(/Waiting for model.*The model is busy or away.*overloaded/s);
  await expect(block).not.toContainText("git host");

  await page.evaluate(() => localStorage.setItem("language", "ur"));
  await page.reload();
  await expect(block).toContainText(ur.state.delayed.model);
  model.script = () => ["Back again."];
  await expect(block).toContainText("Back again.");
  await expect(block).toContainText(ur.delay.model.over);
});

test("a refusal and a model that repeats itself each end a run with their own words", async ({ page, w, model }) => {
  model.script = () => [{ finish: "content_filter" }];
  await page.goto((await w.space("agent", { repo: true })).url);
  await say(page, "Say it");
  await expect(article(page, "Engineer")).toContainText("The model's provider refused to answer");

  model.script = () => [call("read_file", { path: "greeting.txt" })];
  await say(page, "Read it");
  await expect(article(page, "Engineer").last()).toContainText("The model kept repeating the same calls");
});

test("all failed steps are retried at once, while there are several", async ({ page, w, model }) => {
  const broken = new Set(["a", "b", "c"]);
  model.script = ({ prompt }) => [broken.has(stepOf(prompt) ?? "") ? { refuse: "out of order" } : "Done."];
  await page.goto((await w.plan([step("a"), step("b"), step("c")])).url);
  await button(page, "Approve plan").click();
  const node = (key: string) => button(page, new RegExp(`^Build ${key}`));
  for (const key of broken) await expect(node(key)).toContainText("Failed");

  broken.delete("a");
  broken.delete("b");
  await button(page, "Retry all failed steps").click();
  for (const key of ["a", "b"]) await expect(node(key)).toContainText("Done");
  await expect(node("c")).toContainText("Failed");
  await expect(button(page, "Retry all failed steps")).toBeHidden();
});

test("reserved cost is shown apart and live, and an assumed cost is explained", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = ({ prompt }) => (stepOf(prompt) === "a" ? ["Done."] : [gate, "Done.", { finish: "stop" }]);
  await w.call("workspace.configure", { prices: { scripted: PRICE } });
  const plan = await w.plan([step("a"), step("b", "a")]);
  // This page has no stream of the plan's events, so it can only learn by asking again.
  const settings = await page.context().newPage();
  await settings.goto(w.url("/settings/limits"));
  const month = group(settings, "Spent this month");
  await expect(month).toContainText(/\$0\.00Reserved \$0\.00/);

  await page.goto(plan.url);
  await button(page, "Approve plan").click();
  const bar = region(page, "Approval and progress");
  await expect(bar).toContainText(/Real cost \$0\.05Reserved \$(?!0\.00)/);
  await expect(bar).not.toContainText("assumed");
  await expect(month).toContainText(/\$0\.05Reserved \$(?!0\.00)/);
  await tab(page, "Conversation").click();
  await expect(region(page, "Goal")).toContainText(SOME_RESERVED);

  gate.open();
  await expect(month).toContainText(/Reserved \$0\.00.*of the cost is assumed/);
  await page.goto(plan.url);
  await expect(bar).toContainText(/2 of 2 done.*of the cost is assumed/);
  await expect(bar).not.toContainText("Reserved");
});

test("a month's spending is listed by person, agent or model", async ({ page, w }) => {
  await w.call("workspace.configure", { prices: { scripted: PRICE } });
  await page.goto((await w.space()).url);
  await say(page, "Hello");
  await expect(article(page, "Engineer")).toContainText("Done.");

  await page.goto(w.url("/settings/limits"));
  const spending = region(page, "Spending");
  await expect(row(spending, "Team admin").getByRole("cell")).toHaveText(["$0.05", "$0.00", "1", "0"]);
  await button(spending, "Agent").click();
  await expect(row(spending, "Engineer")).toContainText("$0.05");
  await button(spending, "Model").click();
  await page.reload();
  await expect(row(spending, "scripted")).toContainText("$0.05");

  await field(spending, "Month").selectOption({ index: 1 });
  await expect(spending).toContainText(/Total \$0\.00.*No model was called in this month/);
  await expect(group(page, "Spent this month")).toContainText("$0.05");
});

test("a price in the server's catalogue is enough for an estimate and a cap", async ({ page }) => {
  const model = new Model();
  const folder = mkdtempSync(join(tmpdir(), "naqsha-catalogue-"));
  const catalogue = { models: { listed: { protocol: "openai", url: await model.start(), price: PRICE } } };
  writeFileSync(join(folder, "models.yaml"), JSON.stringify(catalogue));
  const server = await startServer({ NAQSHA_MODELS_FILE: join(folder, "models.yaml") });
  try {
    const w = await Workspace.create(server);
    await signIn(page, server, (await w.token("admin")).token);
    await page.goto((await w.plan([step("a")])).url);
    const bar = region(page, "Approval and progress");
    await expect(bar).toContainText(/Estimated cost ~?\$/);
    await field(page, "Cost cap (USD)").fill("50");
    await button(page, "Approve plan").click();
    await expect(bar).toContainText(/1 of 1 done.*Real cost \$0\.05Cap \$50\.00/);
  } finally {
    await page.goto("about:blank");
    await server.stop();
    model.stop();
    rmSync(folder, { recursive: true });
  }
});
