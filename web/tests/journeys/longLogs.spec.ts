/** A conversation opens from the end of its log, and shows all that still holds from before that. */

import { act, article, button, call, expect, field, Gate, panel, region, step, stepOf, tab, test } from "../world";

test("work that began before the end of a long log is shown whole, and its start is read on demand", async ({
  page,
  w,
  model,
}) => {
  const gate = new Gate();
  const busy = act([
    call("todo_write", { todos: [{ content: "Read everything", status: "in_progress" }] }),
    ...Array.from({ length: 105 }, () => call("list_files", {})),
  ]);
  const asking = act([call("ask_user", { questions: [{ question: "Which store?" }] })]);
  model.script = (ask) => {
    if (stepOf(ask.prompt) === "early") return ["Laid the ground."];
    if (stepOf(ask.prompt) === "asking") return asking(ask);
    return ask.results.length > 0 ? ["Done."] : [gate, ...busy(ask)];
  };
  const plan = await w.plan([step("early"), step("asking", "early"), step("busy", "early")]);
  const states = async () => (await w.call("plan.get", { plan_id: plan.id })).nodes.map((it) => it.state);
  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  await expect.poll(states).toEqual(["done", "waiting", "running"]);
  gate.open();
  await expect.poll(states).toEqual(["done", "waiting", "done"]);

  await page.goto(plan.spaceUrl);
  await expect(article(page, "Plan")).toContainText("Running");
  await expect(article(page, "Build busy")).toContainText("Done");
  await expect(article(page, "Build asking")).toContainText(/Waiting.*Which store\?/s);
  await expect(region(page, "Todos")).toContainText("Read everything");
  await expect(article(page, "Build early")).toBeHidden();

  await field(page, "Your answer").fill("Postgres");
  await button(page, "Show earlier messages").click();
  await expect(article(page, "Build early")).toContainText("Laid the ground.");
  await expect(button(page, "Show earlier messages")).toBeHidden();
  await button(page, "Send answers").click();
  await expect.poll(states).toEqual(["done", "done", "done"]);

  await page.reload();
  await tab(page, "Plan Studio").click();
  await button(page, /^Build early/).click();
  await expect(panel(page, "Step inspector")).toContainText("Laid the ground.");
});
