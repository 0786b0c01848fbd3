import { act, button, call, composer, expect, group, say, submitDialog, test } from "../world";

test("the dropdown, Shift+Tab and /plan each store the mode", async ({ page, w, model }) => {
  const space = await w.space("agent");
  const expectMode = async (name: string) => {
    await expect(group(page, "Message options").getByRole("button").first()).toHaveAccessibleName(`Mode: ${name}`);
    await expect.poll(async () => (await w.call("space.get", { space_id: space.id })).mode).toBe(name.toLowerCase());
  };
  await page.goto(space.url);

  await button(page, "Mode: Agent").click();
  await page.getByRole("menuitemradio", { name: /^Review/ }).click();
  await expectMode("Review");
  await composer(page).press("Shift+Tab");
  await expectMode("Plan");
  await composer(page).press("Shift+Tab");
  await expectMode("Agent");
  await expect(composer(page)).toBeFocused();

  await say(page, "/plan");
  await expectMode("Plan");
  await page.reload();
  await expectMode("Plan");
  expect(model.asks).toEqual([]);

  await w.call("space.set_mode", { space_id: space.id, mode: "agent" });
  await expectMode("Agent");
  await say(page, "/plan add a flag");
  await expectMode("Plan");
  await expect(page.getByText("add a flag", { exact: true })).toBeVisible();
  await expect(page.getByText("Ended without submitting a plan (no submit_plan call).", { exact: true })).toBeVisible();
  expect(model.asks[0]?.prompt).toBe("add a flag");
});

test("a message sent right after Shift+Tab is answered in the new mode", async ({ page, w, model }) => {
  await page.goto((await w.space("agent")).url);
  await page.route("**/space.set_mode", async (route) => {
    await expect(composer(page)).toHaveValue("");
    await route.continue();
  });
  await composer(page).fill("Look around");
  await composer(page).press("Shift+Tab");
  await composer(page).press("Enter");
  await expect.poll(() => model.asks[0]?.tools).toContain("submit_plan");
});

test("Shift+Tab is caught only in the composer, and Escape leads out of it", async ({ page, w }) => {
  const space = await w.space("agent");
  await w.turn(space.id, "Hello");
  await page.goto(space.url);
  await expect(composer(page)).toBeFocused();
  await page.keyboard.press("Escape");
  await page.keyboard.press("Shift+Tab");
  await expect(page.getByRole("region", { name: "Messages" })).toBeFocused();
  await button(page, "Mode: Agent").press("Shift+Tab");
  await expect(composer(page)).toBeFocused();
  await say(page, "Again");
  await expect(page.getByRole("article", { name: "Engineer" })).toHaveCount(2);
  expect((await w.call("space.get", { space_id: space.id })).mode).toBe("agent");
});

test("the enforcement badge shows only for Claude Code in a read-only mode, and says why", async ({ page, w }) => {
  const badge = button(page, "Not enforced");
  const space = await w.space("plan", { adapter: "claude_code" });
  await page.goto(space.url);
  await badge.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("reaches it as a request");
  await page.keyboard.press("Escape");
  await composer(page).press("Shift+Tab");
  await expect(badge).toBeHidden();
  await w.call("space.set_mode", { space_id: space.id, mode: "review" });
  await expect(badge).toBeVisible();

  const agent = await w.call("agent.create", { name: "Built in" });
  await page.goto(w.url(`/spaces/${(await w.call("space.create", { agent_id: agent.id, mode: "plan" })).id}`));
  await expect(button(page, "Mode: Plan")).toBeVisible();
  await expect(badge).toBeHidden();
});

test("a request to leave plan mode is rejected with a reason, and then approved", async ({ page, w, model }) => {
  model.script = act([call("exit_plan_mode", { summary: "It is only a typo" })]);
  await page.goto((await w.space("plan")).url);
  await say(page, "Fix the typo");
  const requests = group(page, "The agent asks to leave plan mode");
  await expect(requests).toContainText("It is only a typo");
  await expect(page.getByRole("complementary", { name: "Guardrails" })).toBeHidden();

  await button(requests, "Reject").click();
  await submitDialog(page, "Reject", { Reason: "Say which file" });
  await expect(requests.first()).toContainText("Rejected");
  await expect(requests).toHaveCount(2);
  expect(model.asks.at(-1)?.prompt).toContain("Say which file");
  await expect(button(page, "Mode: Plan")).toBeVisible();

  model.script = act([call("exit_plan_mode", {})], "Now it is fixed.");
  await button(requests, "Approve").click();
  await expect(button(page, "Mode: Agent")).toBeVisible();
  const messages = page.getByRole("region", { name: "Messages" });
  await expect(messages).toContainText(/Switched to Agent mode.*Now it is fixed/s);
  await expect(messages).not.toContainText("Ended without submitting a plan");
});
