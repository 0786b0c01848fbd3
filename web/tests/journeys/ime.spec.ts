import type { Locator, Page } from "@playwright/test";
import { act, button, call, composer, expect, field, group, test } from "../world";
import { promptNode } from "../world/workspace";

/** Composes text as an input method does, and confirms it with Enter in the ways of both Chromium and Safari. */
async function compose(page: Page, input: Locator, text: string) {
  const browser = await page.context().newCDPSession(page);
  const enter = (code: number) =>
    browser.send("Input.dispatchKeyEvent", { type: "keyDown", key: "Enter", text: "\r", windowsVirtualKeyCode: code });
  await input.focus();
  await browser.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await browser.send("Input.insertText", { text });
  await enter(229);
}

test("the Enter that confirms IME text sends nothing from the composer, a form or a dialog", async ({
  page,
  w,
  model,
}) => {
  const sent: string[] = [];
  page.on("request", (request) => {
    if (/space\.send|approval\.answer|agent\.create|pipeline\.save/.test(request.url()))
      sent.push(request.postData() ?? "");
  });
  // More is typed after the confirmation, so whatever the confirmation had sent would lack it.
  const expectOneSend = async (input: Locator, text: string) => {
    await compose(page, input, text);
    await page.keyboard.type("!");
    await page.keyboard.press("Enter");
    await expect.poll(() => sent.length).toBeGreaterThan(0);
    expect(sent.splice(0)).toEqual([expect.stringContaining(`${text}!`)]);
  };

  model.script = act([call("ask_user", { questions: [{ question: "Which city?" }] })]);
  await page.goto((await w.space()).url);
  await expectOneSend(composer(page), "こんにちは");
  await expectOneSend(field(group(page, "The agent has a question"), "Your answer"), "東京");

  await page.goto(w.url("/settings/agents"));
  await button(page, "New agent").click();
  await expectOneSend(field(page.getByRole("dialog"), "Name"), "技師");

  await page.goto((await w.pipeline([promptNode("a")])).url);
  await expectOneSend(field(page, "Name"), "夜間");
});

test("the Escape that abandons IME text leaves a node's form open", async ({ page, w }) => {
  await page.goto(`${(await w.pipeline([promptNode("a")])).url}?node=a`);
  await field(page, "Prompt").focus();
  const browser = await page.context().newCDPSession(page);
  await browser.send("Input.imeSetComposition", { text: "か", selectionStart: 1, selectionEnd: 1 });
  await browser.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Escape", windowsVirtualKeyCode: 229 });
  await browser.send("Input.insertText", { text: "確認" });
  await expect(field(page, "Prompt")).toHaveValue(/確認/);
  await page.keyboard.press("Escape");
  await expect(field(page, "Prompt")).toBeHidden();
});
