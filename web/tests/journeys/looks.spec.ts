import { button, centreOf, expect, field, PHONE, test } from "../world";
import { promptNode } from "../world/workspace";

test("Urdu mirrors the layout in its own font, while code and each message keep their direction", async ({
  page,
  w,
  model,
}) => {
  model.script = () => ["`main` میں یہ لکھیں:\n\n```\nprint(1)\n```\n\nThen run it."];
  const space = await w.space();
  await w.turn(space.id, "How do I print?");
  await page.goto(space.url);
  await expect(page.getByText("میں یہ لکھیں")).toHaveCSS("direction", "rtl");

  await button(page, "Team admin").click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await button(page, "Team admin").click();
  await page.getByRole("menuitemradio", { name: "اردو" }).click();
  await expect(page.getByRole("tab", { name: "گفتگو" })).toBeVisible();
  await page.reload();

  await expect(page.locator("html")).toHaveAttribute("lang", "ur");
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  for (const text of ["How do I print?", "print(1)", "Then run it."]) {
    await expect(page.getByText(text, { exact: true })).toHaveCSS("direction", "ltr");
  }
  expect((await centreOf(page.getByRole("navigation"))).x).toBeGreaterThan((await centreOf(page.getByRole("main"))).x);
  const loadedFonts = () =>
    page.evaluate(() => [...document.fonts].filter((it) => it.status === "loaded").map((it) => it.family));
  await expect.poll(loadedFonts).toContain("Nastaliq");
});

test("a phone gets the sidebar as a drawer, and nothing scrolls sideways", async ({ page, w }) => {
  await w.space("agent", { title: "Receipts" });
  await page.setViewportSize(PHONE);
  await page.goto(w.url());
  await button(page, "Menu").click();
  await page.getByRole("link", { name: "Receipts" }).click();
  await expect(button(page, "Send")).toBeInViewport({ ratio: 1 });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test("on a phone, a pipeline is edited and run", async ({ page, w }) => {
  await page.setViewportSize(PHONE);
  await page.goto((await w.pipeline([promptNode("a"), promptNode("b", "a")])).url);
  await button(page, /^Prompt an agent b/).click();
  await field(page, "Prompt").fill("Check it");
  await button(page, "Save").click();
  await button(page, "Run").click();
  await button(page.getByRole("dialog"), "Run").click();
  await expect(page.getByText("Completed")).toBeInViewport();
});
