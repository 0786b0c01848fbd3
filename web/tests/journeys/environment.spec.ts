/** Secrets, and what a repository's setup and commands are given. */

import { createHash } from "node:crypto";
import type { Page } from "@playwright/test";
import { act, button, call, expect, field, group, link, row, say, submitDialog, test } from "../world";
import type { Workspace } from "../world/workspace";

const VALUE = "dummy-first-line\ndummy-second-line\n";
const ANY_PART_OF_IT = /dummy-\w+-line/;

const storedRepo = async (w: Workspace) => (await w.call("repo.list", {})).items[0]!;

async function editRepo(page: Page, w: Workspace) {
  await page.goto(w.url("/settings/repositories"));
  await button(page, "Edit repository").click();
}

/** Keeps the text of every reply of the API that reaches the page, streams included. */
async function recordReplies(page: Page) {
  const replies: string[] = [];
  await page.exposeFunction("record", (text: string) => replies.push(text));
  await page.addInitScript(() => {
    const original = window.fetch.bind(window);
    const { record } = window as unknown as { record: (text: string) => void };
    window.fetch = async (...request) => {
      const response = await original(...request);
      const copy = response.clone().body?.pipeThrough(new TextDecoderStream());
      copy?.pipeTo(new WritableStream({ write: record })).catch(() => {});
      return response;
    };
  });
  return () => replies.join("");
}

test("a secret is stored, attached, replaced and deleted, and its value never comes back", async ({
  page,
  w,
  model,
}) => {
  const replies = await recordReplies(page);
  const space = await w.space("agent", { repo: true });
  await page.goto(w.url("/settings/secrets"));
  await button(page, "Add secret").click();
  await submitDialog(page, "Save", { Name: "API_KEY", Value: "dummy-earlier-line" });
  await expect(row(page, "API_KEY")).toContainText(/Not used.*Team admin/);
  await button(page, "Replace value").click();
  await expect(field(page, "Value")).toBeEmpty();
  await submitDialog(page, "Save", { Value: VALUE });
  expect(await page.content()).not.toMatch(ANY_PART_OF_IT);

  await editRepo(page, w);
  await field(page, "API_KEY").selectOption("Setup only");
  await expect(page.getByText("An agent can read a secret")).toBeHidden();
  await submitDialog(page, "Save");
  expect(await storedRepo(w)).toMatchObject({ secrets: ["API_KEY"], command_secrets: [] });
  await button(page, "Edit repository").click();
  await field(page, "API_KEY").selectOption("Every command");
  await expect(group(page, "Secrets")).toContainText(/An agent can read a secret.*encode it/);
  await submitDialog(page, "Save");
  expect(await storedRepo(w)).toMatchObject({ secrets: [], command_secrets: ["API_KEY"] });

  model.script = act([call("bash", { command: 'echo "$API_KEY"; printf %s "$API_KEY" | sha256sum' })], "Printed.");
  await page.goto(space.url);
  await say(page, "Print it");
  await expect(page.getByText("Printed.", { exact: true })).toBeVisible();
  await button(page, /^bash/).click();
  const digest = createHash("sha256").update(VALUE).digest("hex");
  await expect(page.getByText(digest)).toBeVisible();
  expect(await page.content()).not.toMatch(ANY_PART_OF_IT);

  await page.goto(w.url("/settings/audit"));
  await expect(page.getByRole("table")).toContainText("secret.set");
  await link(page, "Secrets").click();
  await expect(row(page, "API_KEY")).toContainText(/app.*Every command/);
  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByRole("alert")).toContainText("is used by the repository app");

  await editRepo(page, w);
  await field(page, "API_KEY").selectOption("Not given");
  await submitDialog(page, "Save");
  await link(page, "Secrets").click();
  await button(page, "Delete").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("No secrets yet")).toBeVisible();
  expect(replies()).toContain(digest);
  expect(replies()).not.toMatch(ANY_PART_OF_IT);
});

test("a secret that is refused stays typed, and a new one cannot take a name that is in use", async ({ page, w }) => {
  await page.goto(w.url("/settings/secrets"));
  await button(page, "Add secret").click();
  const [name, value] = [field(page, "Name"), field(page, "Value")];
  await name.fill("TAKEN");
  await value.fill("another-dummy-value");
  await w.call("secret.set", { name: "TAKEN", value: VALUE });
  await button(page, "Save").click();
  await expect(name).toHaveAccessibleDescription(/This name is taken/);

  await name.fill("two words");
  await value.fill("short");
  await button(page, "Save").click();
  await expect(name).toHaveAccessibleDescription(/may hold only letters/);
  await name.fill("TOKEN");
  await button(page, "Save").click();
  await expect(value).toHaveAccessibleDescription(/must have at least 6 bytes/);
  await expect(value).toHaveValue("short");
  await expect(name).not.toHaveAttribute("aria-invalid");
});

test("a repository's settings are refused each at its own field, and nothing typed is lost", async ({ page, w }) => {
  await w.call("secret.set", { name: "npm-token", value: VALUE });
  await w.space("agent", { repo: true });
  await editRepo(page, w);
  const [hosts, inputs] = [field(page, "Allowed hosts"), field(page, "Setup inputs")];
  const [names, values] = [field(page, "Variable's name"), field(page, "Variable's value")];
  const save = () => button(page, "Save").click();

  await field(page, "Setup command").fill("make deps\nexport READY=1");
  await inputs.fill("deps/*.txt\n../outside");
  await button(page, "Add variable").click();
  await expect(names).toBeFocused();
  await names.fill("HOME");
  await values.fill(" a=b ");
  await field(page, "npm-token").selectOption("Setup only");
  await hosts.fill("*.payments.example\nhttps://cdn.example/files");
  await field(page, "Fetch Git LFS files").uncheck();

  await save();
  await expect(hosts).toHaveAccessibleDescription(/https:\/\/cdn.example\/files is not a host/);
  await expect(hosts).toHaveAttribute("aria-invalid", "true");
  await expect(hosts).toBeFocused();
  await expect(hosts).toHaveValue("*.payments.example\nhttps://cdn.example/files");
  await expect(page.getByRole("alert")).toBeInViewport();
  await hosts.fill("*.payments.example\n\nCDN.example:8443\n");

  await save();
  await expect(group(page, "Variables").getByRole("alert")).toContainText("HOME is set by the sandbox");
  await names.fill("FLAGS");
  await button(page, "Add variable").click();
  await names.last().fill("FLAGS");
  await expect(names.last()).toHaveJSProperty("validationMessage", "That already exists");
  await button(page, "Remove variable").last().click();

  await save();
  await expect(group(page, "Secrets").getByRole("alert")).toContainText("npm-token cannot be a variable's name");
  await field(page, "npm-token").selectOption("Not given");

  await save();
  await expect(inputs).toHaveAccessibleDescription(/outside is not a path or a glob inside the repository/);
  await submitDialog(page, "Save", { "Setup inputs": "deps/*.txt" });
  expect(await storedRepo(w)).toMatchObject({
    setup: "make deps\nexport READY=1",
    setup_inputs: ["deps/*.txt"],
    env: { FLAGS: " a=b " },
    allowed_hosts: ["*.payments.example", "cdn.example:8443"],
    fetch_submodules: true,
    fetch_lfs: false,
  });
});

test("saving a repository keeps what someone else has changed in its other fields", async ({ page, w }) => {
  const env = { BANNER: "two\nlines", TZ: "UTC" };
  const { id } = await w.call("repo.add", { name: "app", url: w.checkout(), env });
  await editRepo(page, w);
  await w.call("repo.update", { repo_id: id, setup: "make", allowed_hosts: ["cdn.example"] });
  await button(page, "Remove variable").last().click();
  await submitDialog(page, "Save");
  const saved = await storedRepo(w);
  expect(saved).toMatchObject({ setup: "make", allowed_hosts: ["cdn.example"] });
  expect(saved.env).toEqual({ BANNER: "two\nlines" });
});

test("a host that the setup has reached is suggested, and one click adds it", async ({ page, w, model, stack }) => {
  const { host } = stack.mirror;
  const space = await w.space("agent", { repo: true });
  await w.call("repo.update", { repo_id: space.repo_ids[0]!, setup: `curl --fail --silent http://${host}/package` });
  model.script = act([call("bash", { command: "true" })]);
  await w.turn(space.id, "Build it");
  await expect.poll(() => storedRepo(w)).toMatchObject({ setup_hosts: [host], allowed_hosts: [] });
  await page.goto(space.url);
  await expect(page.getByText(/Setting up app with curl/)).toBeVisible();

  await editRepo(page, w);
  const suggestions = group(page, "Hosts that the setup has reached");
  await field(page, "Allowed hosts").fill("cdn.example");
  await button(suggestions, `Allow ${host}`).click();
  await expect(suggestions).toBeHidden();
  await submitDialog(page, "Save");
  expect((await storedRepo(w)).allowed_hosts.toSorted()).toEqual([host, "cdn.example"]);
});

test("Diagnostics names the form of the sandbox", async ({ page, w }) => {
  const reply = page.waitForResponse(/server\.diagnostics/);
  await page.goto(w.url("/settings/diagnostics"));
  const { sandbox } = (await (await reply).json()) as { sandbox: { form: string } };
  await expect(page.getByText(new RegExp(`^${sandbox.form}$`, "i"))).toBeVisible();
});
