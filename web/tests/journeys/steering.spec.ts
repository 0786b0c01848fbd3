/** Telling a step something while it runs, or as it is retried. */

import {
  article,
  button,
  card,
  composer,
  expect,
  field,
  Gate,
  group,
  panel,
  region,
  say,
  step,
  stepOf,
  test,
} from "../world";
import type { Model } from "../world/model";

/** The keys of the steps whose models have been told this, or undefined for the conversation's agent. */
const hearersOf = (model: Model, text: string) => [
  ...new Set(
    model.asks
      .filter((it) => it.said.join().includes(text))
      .map((it) => (it.tools.includes("read_plan") ? undefined : stepOf(it.said.join()))),
  ),
];

test("a message goes to the step that the composer names, and to nobody else", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = ({ prompt }) =>
    stepOf(prompt) === "a" ? [gate, "Done."] : stepOf(prompt) ? [new Gate()] : ["Noted."];
  await page.goto((await w.plan([step("a"), step("b")])).spaceUrl);
  await button(page, "Approve and run").click();
  await expect(button(page, "To the conversation")).toBeVisible();
  const block = article(page, "Build a");
  await button(block, /^Steer/).click();
  await expect(composer(page)).toBeFocused();
  await composer(page).fill("Use <i>tabs</i>");
  await page.reload();
  await expect(button(page, /^To the step: .Build a/)).toBeVisible();
  await composer(page).press("Enter");

  const message = group(block, "A message to this step");
  await expect(message).toContainText(/Team admin.*Waits for the model's next call.*Use <i>tabs<\/i>/);
  gate.open();
  await expect(message).toContainText("The model has it");
  await expect(block).toContainText("Noted.");
  expect(hearersOf(model, "Use <i>tabs</i>")).toEqual(["a"]);

  await button(page, /^To the step/).click();
  await page.getByRole("menuitemradio", { name: "Conversation" }).click();
  await say(page, "How is it going?");
  await expect(article(page, "Engineer")).toContainText("Noted.");
  expect(hearersOf(model, "How is it going?")).toEqual([undefined]);
});

test("text for a step that a colleague stops is kept, and goes nowhere until the person says where", async ({
  page,
  colleague,
  w,
  model,
}) => {
  model.script = ({ prompt }) => (stepOf(prompt) ? [new Gate()] : ["Noted."]);
  const plan = await w.plan([step("a")]);
  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  await page.goto(plan.spaceUrl);
  await button(page, "To the conversation").click();
  await page.getByRole("menuitemradio", { name: "Build a" }).click();
  await composer(page).fill("Delete the old one");

  await colleague.goto(`${plan.url}?step=a`);
  await field(colleague, "Tell this step").fill("Wait for me");
  await button(panel(colleague, "Step inspector"), /^Stop/).click();
  await expect(panel(colleague, "Step inspector")).toContainText("has ended");
  await expect(field(colleague, "Tell this step")).toHaveValue("Wait for me");

  await expect(page.getByRole("alert")).toContainText(/Build a.*has ended/);
  await composer(page).press("Enter");
  await expect(composer(page)).toHaveValue("Delete the old one");
  await expect(button(page, "Send to the step")).toBeDisabled();
  await button(page, "Write to the conversation instead").click();
  await composer(page).press("Enter");
  await expect(article(page, "Engineer")).toHaveCount(1);
  await expect(article(page, "Engineer")).toContainText("Noted.");
});

test("a steer that loses a race with its step's end is refused, and its text comes back", async ({
  page,
  w,
  model,
}) => {
  const gate = new Gate();
  model.script = () => [gate, "Done."];
  const plan = await w.plan([step("a")]);
  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  await page.goto(plan.spaceUrl);
  await button(page, /^Steer/).click();
  await page.route("**/run.steer", async (route) => {
    gate.open();
    await expect(article(page, "Plan: Completed")).toBeVisible();
    await route.continue();
  });
  await say(page, "One more thing");
  await expect(page.getByText("That cannot be done now")).toBeVisible();
  await expect(composer(page)).toHaveValue("One more thing");
  expect(hearersOf(model, "One more thing")).toEqual([]);
});

test("the inspector steers its step, and a retry takes a note", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = ({ said }) => {
    if (said.join().includes("Try the other door")) return ["Done."];
    return said.join().includes("Be brief") ? [{ refuse: "out of order" }] : [gate, "Nearly."];
  };
  await page.goto(`${(await w.plan([step("a")])).url}?step=a`);
  await button(page, "Approve plan").click();
  await field(page, "Tell this step").fill("Be brief");
  await button(page, "Send to the step").click();
  await expect(field(page, "Tell this step")).toBeEmpty();
  gate.open();

  await field(page, "Note for the retry (optional)").fill("Try the other door");
  await button(page, "Retry").click();
  await expect(card(page, "a")).toContainText("Done");
  await expect(group(region(page, "Transcript"), "A message to this step")).toContainText([
    /Be brief/,
    /The model has it.*Try the other door/,
  ]);
});
