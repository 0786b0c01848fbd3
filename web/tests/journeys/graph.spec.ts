/** The knowledge graph stays readable, and its sheet keeps the person's place. */

import type { Locator } from "@playwright/test";
import { button, expect, LAPTOP, panel, submitDialog, test } from "../world";

/** The size of a node's label on the screen, in pixels. */
const labelSize = (node: Locator) =>
  node.locator(".graph-label").evaluate((label: HTMLElement) => {
    const zoom = label.getBoundingClientRect().width / label.offsetWidth;
    return parseFloat(getComputedStyle(label).fontSize) * zoom;
  });

test.use({ viewport: LAPTOP });

test("twenty facts open at a size that can be read", async ({ page, w }) => {
  const facts = Array.from({ length: 20 }, (_, n) => ({
    domain: `domain ${n % 4}`,
    topic: `topic ${n % 12}`,
    content: `Fact ${n} says something at some length`,
  }));
  await w.call("memory_fact.import", { facts });
  await page.goto(w.url("/settings/memory/graph"));
  const nodes = button(page, /^Fact, /);
  await expect(nodes).toHaveCount(20);
  for (const node of await nodes.all()) await expect(node).toBeInViewport();
  expect(await labelSize(nodes.first())).toBeGreaterThan(10.5);
});

test("in a large topic, the sheet keeps its place, leads to a fact and back, and follows one that is moved", async ({
  page,
  w,
}) => {
  const facts = Array.from({ length: 200 }, (_, n) => ({ domain: "big", topic: "many", content: `Fact ${n}.` }));
  await w.call("memory_fact.import", { facts });
  await page.goto(w.url("/settings/memory/graph"));
  await button(page, /^Domain, big/).click();
  await button(page, /^Topic, many/).click();
  const sheet = panel(page, "Details");
  const neighbours = sheet.getByRole("listitem");
  for (const count of [10, 20, 40]) {
    await expect(neighbours).toHaveCount(count);
    await button(sheet, "Show more").scrollIntoViewIfNeeded();
    await button(sheet, "Show more").press("Enter");
  }
  await expect(neighbours).toHaveCount(80);
  await expect(button(sheet, "Show more")).toBeFocused();
  expect(await sheet.evaluate((it) => it.scrollTop)).toBeGreaterThan(300);
  expect(await labelSize(button(page, /^Topic, many/))).toBeGreaterThan(10.5);

  const node = button(page, "Fact, Fact 120.");
  await expect(node).not.toBeInViewport();
  await button(sheet, "Fact 120.").press("Enter");
  await expect(node).toBeInViewport({ ratio: 1 });
  await page.keyboard.press("Tab");
  await expect(button(sheet, /^Back to .many/)).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(sheet.getByRole("heading")).toHaveText("many");

  await button(sheet, "Fact 199.").click();
  await button(sheet, "Edit").click();
  await submitDialog(page, "Save", { Domain: "small", Topic: "few" });
  await expect(sheet).toContainText(/It is now under .small \/ few.*Fact 199/);
  await button(sheet, "Delete").click();
  await submitDialog(page, "Delete");
  await expect(sheet).toContainText("It has been deleted.");
});
