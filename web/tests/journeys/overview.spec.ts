import { act, article, button, call, expect, Gate, link, region, say, step, stepOf, test } from "../world";

test("the home page follows what waits, runs and is stuck, for everyone or for me", async ({
  page,
  colleague,
  w,
  model,
}) => {
  const gate = new Gate();
  const asking = act([call("ask_user", { questions: [{ question: "Which store?" }] })]);
  model.script = (ask) => {
    if (stepOf(ask.prompt)) return stepOf(ask.prompt) === "a" ? ["Done."] : [gate, { refuse: "out of order" }];
    return ask.prompt.includes("Add a cache") ? asking(ask) : [gate, "Done."];
  };
  await w.call("workspace.configure", { prices: { scripted: { input: 3, output: 15 } } });
  const plan = await w.plan([step("a"), step("b", "a")]);
  await page.goto(w.url());
  await say(page, "Tidy my tests");
  await expect(article(page, "Engineer")).toBeVisible();
  await link(page, "New conversation").click();
  const [waiting, running, stuck] = [region(page, "Waiting for you"), region(page, "Under way"), region(page, "Stuck")];
  await expect(waiting).toContainText("Greet in two languages");

  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  await colleague.goto(w.url());
  await say(colleague, "Add a cache");
  await expect(waiting).toContainText("Which store?");
  await expect(running.getByRole("link")).toHaveText(["Tidy my tests", "Greet in two languages"]);
  await expect(running).toContainText(/operator.*\$0\.0[45].*1 of 2 done/);

  await button(page, "Mine").click();
  await expect(running.getByRole("link")).toHaveText(["Tidy my tests"]);
  await expect(waiting).toBeHidden();
  await button(colleague, "Payments").press("Control+k");
  await colleague.keyboard.press("Enter");
  await button(colleague, "Mine").click();
  await expect(region(colleague, "Waiting for you")).toContainText("Which store?");

  await button(page, "Everyone's").click();
  gate.open();
  await expect(stuck).toContainText(/Greet in two languages.*Failed.*1 failed.*steps failed/s);
  await expect(running).toBeHidden();
  await expect(link(page, /^Cost this month: \$0\.[1-9]/)).toBeVisible();
});

test("conversations are listed by activity, and found by their title or goal in any order", async ({ page, w }) => {
  const oldest = await w.space("agent", { title: "Migrate invoices to the new ledger" });
  const plan = await w.plan([step("a")]);
  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  for (let n = 0; n < 30; n++) await w.space("agent", { title: "Nightly run" });
  await page.goto(oldest.url);
  const listed = page.locator(".space-list").getByRole("link");
  await expect(listed.last()).toHaveText(/^Migrate invoices.*\d\d:\d\d$/);
  await expect(listed.last()).toBeInViewport();
  await w.turn(oldest.id, "Go on");
  await expect(listed.first()).toContainText("Migrate invoices");

  await page.keyboard.press("Control+k");
  const [search, options] = [page.getByRole("combobox"), page.getByRole("option")];
  await search.fill("ledger invoic");
  await expect(options).toHaveText([/^Migrate invoices/]);
  await search.fill("nightly");
  await expect(options).toHaveCount(12);
  await button(page.getByRole("dialog"), "Show more").click();
  await expect(options).toHaveCount(24);
  // Enter comes before the answer, and must not open what the last search found.
  await search.fill("languages greet");
  await search.press("Enter");
  await expect(page).toHaveURL(plan.spaceUrl);
});

test("five open tabs all stay current, and none keeps another from sending", async ({ page, context, w, model }) => {
  model.script = ({ prompt }) => [`Answer to ${prompt}`];
  const space = await w.space();
  const tabs = [page];
  while (tabs.length < 5) tabs.push(await context.newPage());
  for (const tab of tabs) await tab.goto(space.url);
  await say(tabs[4]!, "the last");
  await say(page, "the first");
  for (const tab of tabs) {
    await expect(article(tab, "Engineer")).toContainText(["Answer to the last", "Answer to the first"]);
    await expect(tab.getByText("Connection lost")).toBeHidden();
  }
});
