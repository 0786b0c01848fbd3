/** Large things must stay usable. What is asserted is how little is drawn; times are only reported. */

import type { Page } from "@playwright/test";
import { act, article, button, call, expect, panel, region, say, step, tab, test } from "../world";

/** Writing the full sizes takes minutes, so `npm test` uses ones that are merely many pages long. */
const {
  turns: TURNS,
  facts: FACTS,
  members: MEMBERS,
} = process.env.NAQSHA_FULL_SIZE
  ? { turns: 100, facts: 100_000, members: 2_000 }
  : { turns: 22, facts: 10_000, members: 60 };
const EVENTS_IN_TURN = 50;

const figure = (count: number) => count.toLocaleString("en");

async function timed(name: string, work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  console.log(`    ${name}: ${Math.round(performance.now() - start)} ms`);
}

const open = (page: Page, url: string, sign: string) =>
  timed("open", async () => {
    await page.goto(url);
    await expect(page.getByText(sign, { exact: true })).toBeVisible();
  });

test("a plan of 200 steps is drawn, and the view goes to the step that is chosen", async ({ page, w }) => {
  const before = (n: number) => [n - 10, n - 9].filter((it) => it >= 0).map((it) => `s${it}`);
  const plan = await w.plan(Array.from({ length: 200 }, (_, n) => step(`s${n}`, ...before(n))));
  await open(page, plan.url, "Build s199");
  await expect(page.locator(".step-card")).toHaveCount(200);

  const node = page.locator(".step-card", { hasText: "Build s150" });
  await timed("choose a step", async () => {
    await node.click();
    await expect(panel(page, "Step inspector")).toContainText("Write the file s150.txt");
  });
  await expect.poll(async () => (await node.boundingBox())?.width).toBeGreaterThan(200);
});

test(`a conversation of ${figure(TURNS * EVENTS_IN_TURN)} events draws only what is near the view`, async ({
  page,
  w,
  model,
}) => {
  test.slow();
  const space = await w.space("review");
  const calls = Array.from({ length: 23 }, () => call("list_files", {}));
  model.script = (ask) => act(calls, `Answer to ${ask.prompt}`)(ask);
  for (let turn = 1; turn < TURNS; turn++) await w.call("space.send", { space_id: space.id, text: `Question ${turn}` });
  const past = async (after: number) => (await w.call("space.events", { space_id: space.id, after, limit: 1 })).items;
  await expect.poll(() => past((TURNS - 1) * EVENTS_IN_TURN - 1), { timeout: 400_000 }).toHaveLength(1);
  await w.turn(space.id, "the last");
  expect(await past(TURNS * EVENTS_IN_TURN - 1)).toHaveLength(1);

  await open(page, space.url, "Answer to the last");
  await expect(page.getByText("Answer to the last")).toBeInViewport();
  expect(await article(page, "Engineer").count()).toBeLessThan(15);

  // New messages must not pull the view away from what is being read.
  const first = page.getByText("Question 1", { exact: true });
  await timed("go to the start", async () => {
    await region(page, "Messages").press("Home");
    await expect(first).toBeInViewport();
  });
  await w.turn(space.id, "one more");
  await expect(page.getByRole("status").filter({ hasText: "Answer to one more" })).toBeAttached();
  await expect(first).toBeInViewport();
  await say(page, "mine");
  await expect(region(page, "Messages").getByText("Answer to mine")).toBeInViewport();
});

test(`${figure(FACTS)} facts are paged and searched, and their graph opens by neighbourhood`, async ({ page, w }) => {
  test.slow();
  for (let from = 0; from < FACTS; from += 500) {
    const numbers = Array.from({ length: 500 }, (_, n) => from + n);
    const facts = numbers.map((n) => ({ domain: `d${n % 20}`, topic: `t${n % 400}`, content: `Fact ${n}.` }));
    await w.call("memory_fact.import", { facts });
  }
  await open(page, w.url("/settings/memory"), `Fact ${FACTS - 1}.`);
  await expect(tab(page, `Facts ${figure(FACTS)}`)).toBeVisible();

  const rows = region(page, "Facts").getByRole("listitem");
  const scrollOn = async () => {
    await region(page, "Facts").evaluate((list) => list.scrollTo({ top: list.scrollHeight }));
    return Number(await rows.last().getAttribute("data-index"));
  };
  await expect.poll(scrollOn).toBeGreaterThan(300);
  expect(await rows.count()).toBeLessThan(30);
  await timed("search", async () => {
    await page.getByRole("searchbox").fill("Fact 7.");
    await expect(rows).toHaveText([/Fact 7\./]);
  });

  const nodes = page.locator(".react-flow__node");
  await timed("open the graph", async () => {
    await tab(page, "Knowledge graph").click();
    await expect(nodes).toHaveCount(20);
  });
  await button(page, `Domain, d7, ${figure(FACTS / 20)} facts`).click();
  await expect(nodes).toHaveCount(30);
  await button(page, `Topic, t107, ${FACTS / 400} facts`).click();
  await expect(nodes).toHaveCount(40);
  await button(panel(page, "Details"), "Show more").click();
  await expect(nodes).toHaveCount(50);
});

test(`${figure(MEMBERS)} members are shown a page at a time, and found by name`, async ({ page, w }) => {
  test.slow();
  for (let n = 1; n < MEMBERS; n++) await w.call("member.add", { name: `Engineer ${n}`, role: "member" });
  await open(page, w.url("/settings/members"), "Engineer 1");
  const names = region(page, "Members").getByRole("rowheader");
  await expect(names).toHaveCount(25);
  await button(page, "Show more").click();
  await expect(names).toHaveCount(50);
  await timed("search", async () => {
    await page.getByRole("searchbox").fill(`engineer ${MEMBERS - 1}`);
    await expect(names).toHaveText([`Engineer ${MEMBERS - 1}`]);
  });
});
