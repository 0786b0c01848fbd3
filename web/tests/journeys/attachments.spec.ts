import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { act, button, call, composer, expect, panel, region, say, step, stepOf, tab, test } from "../world";

const DEEP_LINE = "FATAL: the ledger lost its lock at offset 91234";

const chips = (page: Page) => page.locator(".composer").getByRole("listitem");

const choose = (page: Page, name: string, buffer: Buffer) =>
  page.locator("input[type=file]").setInputFiles({ name, mimeType: "application/octet-stream", buffer });

test("a pasted screenshot and a 5 MB log reach the step of the plan that they lead to", async ({
  page,
  context,
  w,
  model,
}) => {
  const reading = act([
    call("read_attachment", { name: "image.png" }),
    call("search_attachments", { pattern: "FATAL" }),
  ]);
  const planning = act([call("submit_plan", { goal: "The ledger keeps its lock", nodes: [step("lock")] })]);
  model.script = (ask) => (stepOf(ask.prompt) ? reading : planning)(ask);
  await w.space();
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(w.url());

  await composer(page).fill("Why does it crash?");
  await page.evaluate(
    async (base64) => {
      const png = new Blob([Uint8Array.from(atob(base64), (it) => it.charCodeAt(0))], { type: "image/png" });
      await navigator.clipboard.write([new ClipboardItem({ "image/png": png })]);
    },
    (await page.screenshot({ clip: { x: 0, y: 0, width: 320, height: 200 } })).toString("base64"),
  );
  await composer(page).press("Control+v");
  await expect(chips(page)).toHaveText([/^image\.png/]);
  await page.evaluate((deepLine) => {
    const lines = Array.from({ length: 100_000 }, (_, n) => `INFO request ${n} was served, and all is well with it`);
    return navigator.clipboard.writeText(lines.with(91_234, deepLine).join("\n"));
  }, DEEP_LINE);
  await composer(page).press("Control+v");
  await expect(chips(page)).toHaveText([/^image\.png/, /^pasted\.txt5\.\d MiB/]);
  await expect(button(page, "Send")).toBeEnabled();
  await page.reload();
  await expect(chips(page)).toHaveCount(2);
  await composer(page).press("Enter");

  await button(page, "Approve plan").click();
  const stepAsk = () => model.asks.findLast((it) => stepOf(it.prompt) === "lock");
  await expect.poll(() => stepAsk()?.results.join()).toContain(DEEP_LINE);
  expect(stepAsk()?.images).toEqual([expect.stringMatching(/^iVBOR/)]);
  expect(model.asks[0]?.images).toHaveLength(1);

  await tab(page, "Conversation").click();
  await expect(region(page, "Messages").getByAltText("image.png")).toHaveJSProperty("naturalWidth", 320);
  const download = page.waitForEvent("download");
  await button(panel(page, "Side panel"), /^pasted\.txt/).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain(DEEP_LINE);
});

test("a file that cannot be attached is named, and the others are sent", async ({ page, w, colleague }) => {
  const space = await w.space();
  await page.goto(space.url);
  await choose(page, "program.bin", Buffer.from("\x7fELF\x02\0\0\x03\0>\0\x01\0"));
  await choose(page, "unwanted.txt", Buffer.from("Not this one"));
  const dataTransfer = await page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([new Uint8Array(32 * 2 ** 20 + 1)], "huge.log"));
    dropped.items.add(new File(["<script>document.title='run'</script>"], "<b>page.html"));
    return dropped;
  });
  await page.getByRole("main").dispatchEvent("drop", { dataTransfer });
  await expect(page.getByRole("alert")).toHaveText([/program\.bin.* is not attached/, /huge\.log.*at most 32 MiB/]);
  await composer(page).fill("Look");
  await expect(button(page, "Send")).toBeEnabled();
  await button(page, /^Remove .unwanted/).click();
  await say(page, "Look");

  await colleague.goto(space.url);
  await expect(region(colleague, "Messages").getByRole("listitem")).toHaveText([/^<b>page\.html/]);
  await expect(chips(page)).toHaveCount(0);
});
