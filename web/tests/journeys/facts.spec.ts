/** Facts that cite code, that are replaced, that are edited by two people at once, and that reach a run unasked. */

import type { Page } from "@playwright/test";
import {
  act,
  article,
  button,
  call,
  card,
  expect,
  field,
  group,
  panel,
  region,
  submitDialog,
  tab,
  test,
} from "../world";
import { fillCitedFacts } from "../world/memory";

const factRow = (page: Page, text: string) => page.getByRole("listitem").filter({ hasText: text });

const FREEZE = { domain: "deploys", topic: "freeze", content: "Nothing is deployed on Fridays" };

test("a fact says which source has made it stale, and is pinned anew or given other sources", async ({
  page,
  w,
  model,
}) => {
  await fillCitedFacts(w, model, await w.space("agent", { repo: true }));
  await page.goto(w.url("/settings/memory"));
  const [greeting, tax] = [factRow(page, "two lines"), factRow(page, "Sales tax")];
  await expect(group(greeting, "Sources").locator("p")).toHaveText([
    "greeting.txt has changed on the base branch",
    "ports.txt",
  ]);
  await expect(tax).toContainText(/Stale.*rates.txt is gone from the base branch/);
  await expect(factRow(page, "ends with Bye")).toContainText(/Unmerged.*bye.txt is in work that has not been merged/);
  await expect(factRow(page, "8080")).not.toContainText(/Stale|Unmerged|Still holds/);

  await button(page, "Preview recall").click();
  await field(page, "Query").fill("sales tax");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("list", { name: "Hits, best first" })).toContainText(/Stale.*rates.txt is gone/);
  await page.keyboard.press("Escape");
  await tab(page, "Knowledge graph").click();
  await button(page, "Fact, Sales tax is 17 percent, Stale").press("Enter");
  await expect(panel(page, "Details")).toContainText("rates.txt is gone");

  await tab(page, "Facts 4").click();
  await page.getByRole("switch", { name: "Stale only" }).click();
  await page.reload();
  const facts = region(page, "Facts").getByRole("listitem");
  await expect(facts).toHaveCount(2);
  // An edit of its words alone says nothing about the code.
  await button(greeting, "Edit").click();
  await submitDialog(page, "Save", { Topic: "welcome" });
  await expect(greeting).toContainText(/welcome.*Stale/);
  await button(greeting, "Still holds").press("Enter");
  await expect(facts).toHaveText([/Sales tax/]);

  await button(tax, "Still holds").click();
  await expect(page.getByRole("alert")).toContainText("rates.txt does not exist on the base branch");
  await button(tax, "Edit").click();
  await field(page.getByRole("dialog"), "Sources").fill("ports.txt\n../rates.txt");
  await button(page, "Save").click();
  await expect(field(page.getByRole("dialog"), "Sources")).toHaveAccessibleDescription(
    /\.\.\/rates.txt leaves the repository/,
  );
  await submitDialog(page, "Save", { Sources: "ports.txt\n" });
  await expect(page.getByText("Nothing matches")).toBeVisible();
  const [stored] = (await w.call("memory_fact.list", { topic: "tax" })).items;
  expect(stored).toMatchObject({ stale: false, sources: [{ path: "ports.txt" }] });
});

test("an open page follows a fact's replacement, shows what replaced it, and restores it", async ({
  page,
  w,
  model,
}) => {
  const { ids } = await w.call("memory_fact.import", { facts: [FREEZE] });
  await page.goto(w.url("/settings/memory"));
  const facts = region(page, "Facts").getByRole("listitem");
  await expect(facts).toHaveText([/Fridays/]);
  model.script = act([call("supersede_fact", { fact_id: ids[0], content: "Any day will do" })]);
  await w.turn((await w.space()).id, "The freeze is over");
  await expect(facts).toHaveText([/Any day will do/]);

  await page.getByRole("switch", { name: "Show superseded" }).click();
  const old = factRow(page, "Fridays");
  await expect(old).toContainText(/Superseded.*Replaced.*(just now|ago).*Successor: Any day will do/);
  await button(facts.filter({ hasNotText: "Fridays" }), "Delete").click();
  await submitDialog(page, "Delete");
  await expect(old).toContainText("Superseded, and no fact stands in its place");
  await button(old, "Restore").click();
  await expect(old).not.toContainText("Superseded");
  expect((await w.call("memory.recall", { query: "Fridays" })).items).toMatchObject([{ id: ids[0] }]);
});

test("an edit of a fact outlasts its dialog and a reload, and is saved over a newer one only on purpose", async ({
  page,
  w,
}) => {
  const fact_id = (await w.call("memory_fact.import", { facts: [FREEZE] })).ids[0]!;
  await page.goto(w.url("/settings/memory"));
  await button(page, "Edit").click();
  await field(page, "Content").fill("Mine");
  await page.keyboard.press("Escape");
  await page.reload();
  await button(page, "Edit").click();
  await expect(page.getByText("This is your earlier edit")).toBeVisible();
  await expect(field(page, "Content")).toHaveValue("Mine");

  await w.call("memory_fact.update", { fact_id, topic: "their topic", content: "Theirs" });
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("Someone else has changed this");
  await expect(group(page, "The newer version")).toContainText("Theirs");
  await expect(field(page, "Content")).toHaveValue("Mine");
  await submitDialog(page, "Save mine over it");
  expect(await w.call("memory_fact.get", { fact_id })).toMatchObject({ topic: "their topic", content: "Mine" });

  await button(page, "Edit").click();
  await expect(page.getByText("This is your earlier edit")).toBeHidden();
  await field(page, "Content").fill("A slip");
  await button(page, "Finish later").click();
  await button(page, "Edit").click();
  await button(page, "Discard changes").click();
  await expect(field(page, "Content")).toHaveValue("Mine");
});

test("a turn, a plan and its step show the facts that they were given, and say if one is deleted", async ({
  page,
  w,
  model,
}) => {
  const space = await w.space("plan", { repo: true });
  const { ids } = await w.call("memory_fact.import", {
    facts: [
      { domain: "billing", topic: "invoice rounding", content: "Invoice totals use banker's rounding" },
      { domain: "billing", topic: "ledger export", content: "The ledger export must be sorted by account" },
      FREEZE,
    ],
  });
  const nodes = [{ key: "ledger", title: "Build ledger export", description: "Sort the ledger export by account" }];
  model.script = act([call("submit_plan", { goal: "Totals are right", nodes })]);
  await w.turn(space.id, "Fix the rounding of invoice totals");
  await page.goto(space.url);
  const turn = article(page, "Engineer").first();
  await button(turn, "Started with 1 fact from memory").press("Enter");
  await expect(turn.getByRole("listitem")).toHaveText([/banker's rounding/]);

  model.script = () => ["Done."];
  await button(page, "Approve and run").click();
  await expect(button(article(page, "Build ledger export"), "Started with 1 fact from memory")).toBeVisible();
  await w.call("memory_fact.delete", { fact_id: ids[0]! });
  await tab(page, "Plan Studio").click();
  const given = region(page, "Facts from memory");
  await button(given, "While planning 1 fact").click();
  await button(given, "ledger 1 fact").click();
  await expect(given.getByRole("listitem")).toHaveText(["This fact has since been deleted.", /sorted by account/]);
  await card(page, "ledger").click();
  await button(region(page, "Transcript"), "Started with 1 fact from memory").click();
  await expect(region(page, "Transcript").getByRole("listitem")).toHaveText([/sorted by account/]);
});
