/** Channels, their tests, and their dead letters. */

import { createHmac } from "node:crypto";
import { article, button, expect, field, generateKey, link, region, step, submitDialog, test } from "../world";
import { slackChannel } from "../world/outside";

test("a webhook's channel signs with a generated key, and a test says what became of it", async ({
  page,
  w,
  endpoint,
}) => {
  await page.goto(w.url("/settings/notifications"));
  await button(page, "New channel").click();
  const key = await generateKey(page, "PAGER_KEY");
  await field(page, "Work has completed").uncheck();
  await field(page, "Name").fill("Pager");
  await field(page, "Endpoint's URL").fill("pager.example");
  await button(page, "Save").click();
  await expect(field(page, "Endpoint's URL")).toHaveAccessibleDescription(/refused/);
  await submitDialog(page, "Save", { "Endpoint's URL": `${endpoint.url}/hook` });

  const card = article(page, "Pager");
  await button(card, "Send a test").click();
  await expect(card).toContainText("The test has arrived.");
  const { headers, body } = endpoint.received[0]!;
  const signed = [headers["webhook-id"], headers["webhook-timestamp"], body].join(".");
  const hmac = createHmac("sha256", Buffer.from(key.replace("whsec_", ""), "base64"));
  expect(headers["webhook-signature"]).toBe(`v1,${hmac.update(signed).digest("base64")}`);

  endpoint.status = 410;
  await button(card, "Send a test").click();
  await expect(card).toContainText(/The test has not arrived.*410/);
  await expect(card.getByRole("switch")).not.toBeChecked();
  await card.getByRole("switch").click();
  await expect(card).not.toContainText("It is disabled");
  await button(card, "Edit channel").click();
  await field(page, "Work has failed").uncheck();
  await submitDialog(page, "Save");
  const { items } = await w.call("channel.list", {});
  expect(items).toMatchObject([{ enabled: true, topics: ["waiting", "merged"], to: { secret: "PAGER_KEY" } }]);

  await button(card, "Delete").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("No channels yet")).toBeVisible();
});

test("dead letters are counted, listed, and sent again one at a time or all at once", async ({ page, w, endpoint }) => {
  endpoint.status = 404;
  await slackChannel(w, endpoint, ["waiting"]);
  for (const key of ["a", "b", "c"]) await w.plan([step(key)]);
  await page.goto(w.url("/settings/notifications"));
  await expect(article(page, "Team chat")).toContainText("3 dead letters");
  await link(page, "See the dead letters").click();
  const letters = region(page, "Notifications").getByRole("listitem");
  await expect(letters).toHaveText([/Dead letter.*404/, /404/, /404/]);

  endpoint.reset();
  await button(letters.first(), "Retry").click();
  await expect(letters).toHaveCount(2);
  await expect.poll(() => endpoint.received.length).toBe(1);
  await button(page, "Retry all unsent").click();
  await expect(page.getByText("There are no dead letters.")).toBeVisible();
  await button(page, "All").click();
  await expect(letters).toHaveText([/Sent/, /Sent/, /Sent/]);
  await letters.first().getByRole("link").click();
  await expect(button(page, "Approve plan")).toBeVisible();
});

test("neither a new channel nor a new key replaces its namesake", async ({ page, w, endpoint }) => {
  await slackChannel(w, endpoint);
  await page.goto(w.url("/settings/notifications"));
  await button(page, "New channel").click();
  await button(page, "Generate a key").click();
  await field(page, "Secret's name").fill("SLACK_URL");
  await button(page, "Create").click();
  await expect(field(page, "Secret's name")).toHaveAccessibleDescription(/This name is taken/);
  await page.keyboard.press("Escape");

  await field(page, "Name").fill("Team chat");
  await field(page, "Sends to").selectOption("Slack");
  await field(page, "Secret with the URL").selectOption("SLACK_URL");
  await button(page, "Save").click();
  await expect(field(page, "Name")).toHaveAccessibleDescription(/This name is taken/);
});
