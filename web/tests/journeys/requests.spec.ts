import {
  act,
  button,
  call,
  composer,
  expect,
  field,
  group,
  link,
  panel,
  say,
  step,
  submitDialog,
  test,
} from "../world";

const QUESTIONS = [
  { question: "Which store?", options: ["Postgres", "Redis"] },
  { question: "Which systems?", options: ["Linux", "macOS", "Windows"], multi_select: true },
  { question: "What is it called?" },
];

test("questions are a form that survives a reload, and the answers reach the agent", async ({ page, w, model }) => {
  model.script = act([call("ask_user", { questions: QUESTIONS })], "Thank you.");
  await page.goto((await w.space()).url);
  await say(page, "Add a cache");
  const form = group(page, "The agent has a question");
  await expect(form).toBeVisible();
  await page.reload();

  for (const option of ["Redis", "Postgres", "Linux", "Windows"]) await field(form, option).check();
  await expect(button(form, "Send answers")).toBeDisabled();
  await field(form, "Your answer").fill("ذخیرہ");
  await button(form, "Send answers").click();
  await expect(page.getByText("Thank you.", { exact: true })).toBeVisible();
  await expect(form).toContainText(/Answered.*Postgres.*Linux · Windows.*ذخیرہ/);
  expect(model.asks.at(-1)?.results[0]).toMatch(/\["Postgres"\].*\["Linux","Windows"\].*ذخیرہ/s);
});

test("the guardrail overlay queues blocked calls over any page, and takes no focus", async ({ page, w, model }) => {
  await w.call("workspace.configure", { guardrails: [{ command: "echo", verdict: "ask" }] });
  model.script = act([call("bash", { command: "echo first" }), call("bash", { command: "echo \u202Esecond" })]);
  await page.goto((await w.space()).url);
  await say(page, "Go");

  const overlay = panel(page, "Guardrails");
  await expect(overlay).toContainText(/2 blocked calls are waiting.*echo first/);
  await expect(composer(page)).toBeFocused();
  await button(overlay, "Decide later").click();
  await link(page, "Settings").click();
  await button(overlay, "2 blocked calls are waiting").click();
  await button(overlay, "Allow once").click();

  await expect(overlay).toContainText("echo \\u{202e}second");
  await button(overlay, "Deny").click();
  await field(page, "Reason").fill("Never mind");
  await button(page, "Cancel").click();
  await button(overlay, "Deny").click();
  await expect(field(page, "Reason")).toBeEmpty();
  await field(page, "Reason").fill("Once is enough");
  await page.keyboard.press("Escape");
  await button(overlay, "Deny").click();
  await submitDialog(page, "Deny");
  await expect(overlay).toBeHidden();
  await expect.poll(() => model.asks.at(-1)?.results.join()).toMatch(/first.*Once is enough/s);
});

test("a call that asks for hosts lists them, and one approval covers the rest of the turn", async ({
  page,
  w,
  model,
}) => {
  // Neither command makes a connection.
  const hosts = ["api.payments.example", "*.cdn.example:8443"];
  const calls = ["echo first", "echo second"].map((command) => call("bash", { command, hosts, timeout: 30 }));
  model.script = ({ results }) => [calls[results.length] ?? "Both ran."];
  await page.goto((await w.space()).url);
  await say(page, "Go");

  const overlay = panel(page, "Guardrails");
  const asked = group(overlay, "Hosts that it asks for");
  await expect(asked.locator("pre")).toHaveText(hosts.join("\n"));
  await expect(asked).toContainText("for the rest of this plan or turn");
  await expect(overlay).toContainText("timeout: 30");
  await expect(button(overlay, "Allow once")).toBeHidden();
  await button(overlay, "Allow call and hosts").click();
  await expect(page.getByText("Both ran.", { exact: true })).toBeVisible();
  expect(model.asks.at(-1)?.results.join()).toMatch(/first.*second/s);
});

test("the inbox fills as requests come, and empties as they are decided", async ({ page, w, model }) => {
  await page.goto(w.url("/inbox"));
  await expect(page.getByText("Nothing is waiting for you")).toBeVisible();

  const plan = await w.plan([step("a")]);
  model.script = act([call("ask_user", { questions: QUESTIONS })]);
  await w.turn((await w.space()).id, "Ask");
  model.script = act([call("exit_plan_mode", {})]);
  await w.turn((await w.space("plan")).id, "Leave");
  model.script = act([call("bash", { command: "true", network: true })]);
  await w.turn((await w.space()).id, "Fetch");

  const items = page.getByRole("list", { name: "Inbox" }).getByRole("listitem");
  await expect(items).toContainText(["A plan is proposed", "has a question", "leave plan mode", "held this call"]);
  await expect(items.last()).toContainText("this one call reach every public host");
  await expect(link(page, "Inbox 4")).toBeVisible();
  model.reset();
  await button(items, "Decline to answer").click();
  await expect(items).toHaveCount(3);
  await link(items, "Review plan").click();
  await expect(page).toHaveURL(plan.url);
  await w.call("plan.reject", { plan_id: plan.id, revision: 1 });
  await expect(link(page, "Inbox 2")).toBeVisible();
});

test("an option and a person's own words replace each other, where there is one answer", async ({ page, w, model }) => {
  model.script = act([call("ask_user", { questions: [{ ...QUESTIONS[0], allow_free_text: true }] })], "Thank you.");
  await page.goto((await w.space()).url);
  await say(page, "Add a cache");
  const ownWords = field(page, "Or write your own answer");
  await ownWords.fill("SQLite");
  await field(page, "Postgres").check();
  await expect(ownWords).toBeEmpty();
  await ownWords.fill("MySQL");
  await expect(field(page, "Postgres")).not.toBeChecked();
  await button(page, "Send answers").click();
  await expect(page.getByText("Thank you.", { exact: true })).toBeVisible();
  expect(model.asks.at(-1)?.results[0]).toContain("MySQL");
  expect(model.asks.at(-1)?.results[0]).not.toMatch(/Postgres|SQLite/);
});
