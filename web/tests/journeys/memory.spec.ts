import { fillMemory } from "../world/memory";
import { button, centreOf, drag, expect, field, link, panel, region, submitDialog, tab, test } from "../world";

test.describe("with some memory", () => {
  test.beforeEach(async ({ page, w, model }) => {
    await fillMemory(w, model, await w.space("agent", { repo: true }));
    await page.goto(w.url("/settings/memory"));
  });

  test("three tabs have live counts, and nothing adds to memory", async ({ page, w }) => {
    await expect(page.getByRole("tab")).toHaveText(["Facts 4", "Policies 3", "Knowledge graph"]);
    await expect(link(page.getByRole("navigation", { name: "Main" }), "Memory")).toHaveCount(0);
    await w.call("memory_fact.import", { facts: [{ domain: "ci", topic: "runner", content: "It has two cores" }] });
    await expect(tab(page, "Facts 5")).toBeVisible();
    await expect(page.getByText("It has two cores")).toBeVisible();
    await expect(page.getByRole("main").getByRole("button", { name: /^(add|new|create)/i })).toHaveCount(0);
  });

  test("facts are searched, scoped and sorted, and the address keeps it all", async ({ page }) => {
    const facts = region(page, "Facts").getByRole("listitem");
    await expect(facts).toHaveText([/رسید/, /Postgres/, /rollback/, /Fridays/]);
    await button(page, "Confidence").click();
    await expect(facts).toHaveText([/Fridays/, /Postgres/, /رسید/, /rollback/]);
    await field(page, "Scope").selectOption("app");
    await expect(facts).toHaveText([/Postgres/]);
    await field(page, "Scope").selectOption("Workspace-wide only");
    await expect(facts).toHaveCount(3);
    // This is the Arabic letter, where the fact has the Urdu one.
    await page.getByRole("searchbox").fill("رس\u064aد");
    await expect(facts).toHaveText([/رسید/]);
    await page.getByRole("searchbox").fill("EEZ");
    await expect(facts).toHaveText([/Fridays/]);
    await page.getByRole("switch", { name: "Show superseded" }).click();
    await page.reload();
    await expect(facts).toHaveText([/Fridays/, /Superseded.*Mondays/]);
    await page.getByRole("searchbox").fill("%");
    await expect(page.getByText("Nothing matches")).toBeVisible();
  });

  test("on a phone that is held sideways, the facts get the whole screen", async ({ page }) => {
    await page.setViewportSize({ width: 720, height: 340 });
    await region(page, "Facts").getByRole("listitem").last().scrollIntoViewIfNeeded();
    await expect(region(page, "Facts")).toBeInViewport({ ratio: 0.99 });
    expect((await region(page, "Facts").boundingBox())!.height).toBeGreaterThan(220);
  });

  test("a fact is edited, is not saved over a newer edit, and is deleted after a confirmation", async ({ page, w }) => {
    const row = page.getByRole("listitem").filter({ hasText: "rollback" });
    const stored = async () => (await w.call("memory_fact.list", { contains: "rollback" })).items[0];
    await button(row, "Edit").click();
    await submitDialog(page, "Save", { Domain: "releases", Topic: "undo", Content: "A rollback takes a minute" });
    expect(await stored()).toMatchObject({ domain: "releases", topic: "undo", confidence: 0.62 });
    await button(row, "Edit").click();
    await page.getByRole("slider").press("ArrowRight");
    await submitDialog(page, "Save");
    await expect(row).toContainText(/takes a minute.*65% confidence/);

    await button(row, "Edit").click();
    await field(page, "Topic").fill("mine");
    await w.call("memory_fact.update", { fact_id: (await stored())!.id, topic: "theirs" });
    await button(page, "Save").click();
    await expect(page.getByRole("alert")).toContainText("Someone else has changed this");
    await button(page, "Finish later").click();

    await button(row, "Delete").click();
    expect(await stored()).toMatchObject({ topic: "theirs" });
    await submitDialog(page, "Delete");
    await expect(tab(page, "Facts 3")).toBeVisible();
    expect(await stored()).toBeUndefined();
  });

  test("policies are grouped by domain, with the inactive ones last", async ({ page }) => {
    await tab(page, "Policies 3").click();
    const row = (text: string) => page.getByRole("listitem").filter({ hasText: text });
    await button(row("Never log"), "Deactivate").click();
    await expect(page.getByRole("tabpanel").getByRole("heading")).toHaveText(["deploys", "security", "Inactive"]);
    await expect(tab(page, "Policies 2")).toBeVisible();
    await button(row("Never log"), "Edit").click();
    await submitDialog(page, "Save", { Rule: "Never log a secret" });
    await button(row("Never log"), "Activate").click();
    await expect(region(page, "security")).toContainText("Never log a secret");
    await button(row("Migrate"), "Delete").click();
    await submitDialog(page, "Delete");
    await expect(page.getByRole("tabpanel").getByRole("heading")).toHaveText(["security"]);
  });

  test("the knowledge graph pans, zooms and drags, and its sheet opens the same dialogs", async ({ page }) => {
    await tab(page, "Knowledge graph").click();
    const [large, small] = [button(page, /^Domain, deploys, 2 facts, 1 policy/), button(page, /^Domain, testing/)];
    const fact = button(page, /^Fact, A rollback/);
    const widthOf = async (node: typeof fact) => (await node.boundingBox())!.width;
    const gap = async () => (await centreOf(small)).x - (await centreOf(large)).x;
    await fact.hover();
    expect(await widthOf(large)).toBeGreaterThan(await widthOf(small));

    const [start, apart] = [await centreOf(large), await gap()];
    await drag(page, large, { x: start.x + 90, y: start.y });
    expect(await gap()).toBeLessThan(apart - 40);
    const width = await widthOf(large);
    await button(page, "Zoom out").click();
    await expect.poll(() => widthOf(large)).toBeLessThan(width);
    const [canvas, before] = [(await page.locator(".canvas").boundingBox())!, await centreOf(large)];
    await page.mouse.move(canvas.x + 10, canvas.y + 10);
    await page.mouse.down();
    await page.mouse.move(canvas.x + 60, canvas.y + 10, { steps: 3 });
    await page.mouse.up();
    await expect.poll(async () => (await centreOf(large)).x).toBeGreaterThan(before.x + 20);

    const sheet = panel(page, "Details");
    await fact.click();
    await button(sheet, "Edit").click();
    await submitDialog(page, "Save", { Content: "A rollback is instant" });
    await expect(sheet).toContainText("A rollback is instant");
    await button(page, /^Policy, Migrate/).press("Enter");
    await button(sheet, "Edit").click();
    await expect(page.getByRole("dialog", { name: "Edit policy" })).toBeVisible();
  });

  test("the recall preview shows an agent's hits, with each voice's share", async ({ page, w }) => {
    await w.call("memory_access_grant.upsert", { role: "general", domain: "testing", permission: "none" });
    await button(page, "Preview recall").click();
    const hits = page.getByRole("list", { name: "Hits, best first" });
    await field(page, "Query").fill("Postgres rollback");
    await button(page, "Recall").click();
    await expect(hits).toContainText(/Postgres 15.*Lexical \d+%.*Semantic 0%.*Temporal \d+%.*Graph \d+%/);
    await field(page, "Agent").selectOption("Engineer");
    await button(page, "Recall").click();
    await expect(hits).not.toContainText("Postgres 15");
    await expect(hits).toContainText("four minutes");
  });
});

test("each tab has an empty state, and an error state that recovers", async ({ page, w }) => {
  await page.route("**/memory_fact.list", (route) => route.abort());
  await page.goto(w.url("/settings/memory"));
  await expect(page.getByRole("alert")).toContainText("The server cannot be reached");
  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(page.getByText("No facts yet")).toBeVisible();
  await tab(page, "Policies 0").click();
  await expect(page.getByText("No policies yet")).toBeVisible();
  await tab(page, "Knowledge graph").click();
  await expect(page.getByText("Nothing to draw yet")).toBeVisible();
});
