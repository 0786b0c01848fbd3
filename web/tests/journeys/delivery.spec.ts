/** How work reaches a git host: its settings, outages, findings and follow-ups. */

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  act,
  article,
  button,
  call,
  expect,
  field,
  Gate,
  group,
  panel,
  region,
  row,
  say,
  step,
  stepOf,
  submitDialog,
  tab,
  test,
} from "../world";
import { FORGE_TOKEN } from "../world/gitea";
import type { GitHost } from "../world/gitHost";
import { git, type Workspace } from "../world/workspace";

const write = (path: string, content = "Hello\n") => call("write_file", { path, content });
const LARGE_FILE = call("bash", { command: "truncate -s 2MB big.bin" });

const storedRepo = async (w: Workspace) => (await w.call("repo.list", {})).items[0]!;
const branchesOf = (folder: string) => git(folder, "branch", "--format=%(refname:short)").trim().split("\n");

async function expectRefusal(page: Page, action: string, label: string, why: RegExp) {
  await button(page.getByRole("dialog"), action).click();
  await expect(field(page, label)).toHaveAccessibleDescription(why);
  await expect(field(page, label)).toBeFocused();
}

/** A space whose repository is on the git host. */
async function hostedSpace(w: Workspace, gitHost: GitHost) {
  const repo = await w.call("repo.add", { name: "app", url: gitHost.offer(w.checkout()) });
  const agent = await w.call("agent.create", { name: "Engineer" });
  const { id } = await w.call("space.create", { agent_id: agent.id, mode: "agent", repo_ids: [repo.id] });
  return { id, url: w.url(`/spaces/${id}`) };
}

test("a repository's settings shape its commits, and each refusal shows at its field", async ({ page, w, model }) => {
  const space = await w.space("agent", { repo: true });
  const { url: folder } = await storedRepo(w);
  const key = join(folder, ".git/key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key], { env: { PATH: process.env.PATH } });
  writeFileSync(`${key}.signers`, `bot@example.com ${readFileSync(`${key}.pub`, "utf8")}`);
  await w.call("secret.set", { name: "BOT_KEY", value: readFileSync(key, "utf8") });

  await page.goto(w.url("/settings/repositories"));
  await button(page, "Edit repository").click();
  const settings = [
    ["Name on commits", "Bot <bot>", /may not hold/, "Release Bot"],
    ["Email on commits", "<bot@example.com>", /may not hold/, "bot@example.com"],
    ["Branch name", "bot", /must hold/, "bot/{slug}"],
    ["Commit message", "{titel}", /only the placeholders/, "feat: {title}\n\n{summary}"],
  ] as const;
  for (const [label, wrong, why, right] of settings) {
    await field(page, label).fill(wrong);
    await expectRefusal(page, "Save", label, why);
    await field(page, label).fill(right);
  }
  await field(page, "Signing key").selectOption("BOT_KEY");
  await submitDialog(page, "Save", { "Largest file (MB)": "5" });
  expect(await storedRepo(w)).toMatchObject({ max_file_mb: 5, message_template: "feat: {title}\n\n{summary}" });

  model.script = act([write("hello.txt")], "It greets.");
  await w.turn(space.id, "Add a greeting");
  const trust = ["-c", `gpg.ssh.allowedSignersFile=${key}.signers`];
  expect(git(folder, ...trust, "log", "-1", "--format=%an <%ae> %G? %s", "bot/add-a-greeting")).toBe(
    "Release Bot <bot@example.com> G feat: Add a greeting\n",
  );
  await page.goto(w.url("/settings/secrets"));
  await expect(row(page, "BOT_KEY")).toContainText(/app.*Signs commits/);

  await page.goto(w.url("/settings/repositories"));
  await button(page, "Edit repository").click();
  await expect(field(page, "Signing key")).toHaveValue("BOT_KEY");
  await field(page, "Signing key").selectOption("The server's setting");
  const sent = page.waitForRequest("**/repo.update");
  await submitDialog(page, "Save", { "Branch name": "", "Largest file (MB)": "" });
  const emptied = { signing_secret: null, branch_template: null, max_file_mb: null };
  expect((await sent).postDataJSON()).toEqual({ repo_id: (await storedRepo(w)).id, ...emptied });
  expect(await storedRepo(w)).toMatchObject({ git_name: "Release Bot", ...emptied });
});

test("a repository that cannot work is refused, and one whose host is away is added with a warning", async ({
  page,
  w,
  gitHost,
}) => {
  const url = gitHost.offer(w.checkout());
  await w.call("agent.create", { name: "Engineer" });
  await page.goto(w.url());
  await button(page, "Add repository").click();
  await field(page, "Name").fill("app");
  await field(page, "URL or path").fill(url.replace("://", "://dummy-token@"));
  await expectRefusal(page, "Add", "URL or path", /may not hold a user, a token or a query/);
  await field(page, "URL or path").fill(`${url}-missing`);
  await expectRefusal(page, "Add", "URL or path", /not found/);
  await field(page, "URL or path").fill(url);
  await field(page, "Base branch").fill("trunk");
  await expectRefusal(page, "Add", "Base branch", /trunk/);

  gitHost.isAway = true;
  await field(page, "Base branch").clear();
  await button(page, "Add").click();
  await expect(page.getByRole("dialog", { name: "was added, but may not work yet" })).toContainText("503");
  await submitDialog(page, "OK");
  expect(await storedRepo(w)).toMatchObject({ url });
});

test("a turn says once that it waits for the git host, however often it tries", async ({ page, w, model, gitHost }) => {
  model.script = act([write("hello.txt")], "It greets.");
  const space = await hostedSpace(w, gitHost);
  gitHost.isAway = true;
  await page.goto(space.url);
  await say(page, "Add a greeting");
  const waits = async () =>
    (await w.call("space.events", { space_id: space.id })).items.filter((it) => it.type === "run_waiting").length;
  await expect.poll(waits).toBeGreaterThan(2);

  const turn = article(page, "Engineer");
  await expect(turn).toContainText(/Waiting for git host.*The git host is slow or away.*503/s);
  await expect(turn.locator(".transcript > *")).toHaveCount(1);
  await page.reload();
  await expect(turn).toContainText("Waiting for git host");

  gitHost.isAway = false;
  await expect(turn).toContainText(/It had to wait for the git host.*It greets\..*naqsha\//s);
  await expect(turn).not.toContainText("slow or away");
});

test("Plan Studio says that a step, and then the final merge, waits for the git host", async ({
  page,
  w,
  model,
  gitHost,
}) => {
  const gate = new Gate();
  model.script = ({ results }) => (results.length > 0 ? [gate, "Done."] : [write("a.txt")]);
  const space = await hostedSpace(w, gitHost);
  const plan = await w.call("plan.submit", { space_id: space.id, goal: "Greet", nodes: [step("a")] });
  gitHost.isAway = true;
  await page.goto(`${space.url}/plans/${plan.id}?view=list&step=a`);
  await button(page, "Approve plan").click();
  const inspector = panel(page, "Step inspector");
  await expect(inspector).toContainText(/Waiting for git host.*slow or away.*503/s);
  await expect(row(page, "Build a")).toContainText("Waiting for git host");

  gitHost.isAway = false;
  await expect.poll(() => model.asks.length).toBe(2);
  gitHost.isAway = true;
  gate.open();
  await button(inspector, "Close").click();
  await expect(panel(page, "Plan overview")).toContainText(/slow or away.*503/s);
  gitHost.isAway = false;
  await expect(region(page, "Branches")).toContainText("naqsha/");
  await expect(panel(page, "Plan overview")).not.toContainText("slow or away");
});

test("a file with a finding is withheld, until a person lets it pass", async ({ page, w, model }) => {
  const space = await w.space("agent", { repo: true });
  const repo = await storedRepo(w);
  await w.call("repo.update", { repo_id: repo.id, max_file_mb: 1 });
  model.script = (ask) => (ask.prompt.includes("Add the data") ? act([LARGE_FILE])(ask) : ["It is needed."]);
  await page.goto(space.url);
  await say(page, "Add the data");
  await expect(article(page, "Engineer")).toContainText(/The work was withheld.*big\.bin.*1 MB/s);
  expect(branchesOf(repo.url)).toEqual(["main"]);

  const findings = ["big.bin: over this repository's limit of 1 MB for a file"];
  model.script = act([call("ask_to_deliver", { path: "big.bin", findings, reason: "The tests read it" })]);
  await say(page, "Then ask me");
  const card = group(panel(page, "Guardrails"), "The agent asks to deliver a flagged file");
  await expect(card).toContainText(/limit of 1 MB.*The tests read it.*the findings listed here/s);
  await button(card, "Let this file pass").click();
  const turn = article(page, "Engineer").last();
  await expect(turn).toContainText(/ask_to_deliver big\.bin.*Approved.*naqsha\//s);
  expect(git(repo.url, "ls-tree", "--name-only", branchesOf(repo.url)[1]!)).toContain("big.bin");
});

test("a final merge that is withheld is delivered only after a second look", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = (ask) => (stepOf(ask.prompt) === "a" ? act([LARGE_FILE])(ask) : [gate, "Done."]);
  await page.goto((await w.plan([step("a"), step("b", "a")], { repo: true })).url);
  await button(page, "Approve plan").click();
  await expect(button(page, /^Build a/)).toContainText("Done");
  // The step was within the limit, so only the final merge finds the file.
  const repo = await storedRepo(w);
  await w.call("repo.update", { repo_id: repo.id, max_file_mb: 1 });
  gate.open();

  await button(page, "Deliver anyway").click();
  await expect(page.getByRole("dialog")).toContainText(/big\.bin.*These findings pass.*Changes.*big\.bin/s);
  expect(branchesOf(repo.url)).toEqual(["main"]);
  await submitDialog(page, "Deliver anyway");
  await expect(region(page, "Branches")).toContainText("naqsha/");
  expect(git(repo.url, "ls-tree", "--name-only", branchesOf(repo.url)[1]!)).toContain("big.bin");
});

test("a final merge whose check fails is published only after its changes are shown, and says so", async ({
  page,
  w,
  model,
}) => {
  model.script = (ask) => act([write(`${stepOf(ask.prompt)}.txt`)])(ask);
  await page.goto((await w.plan([{ ...step("a"), check: "test ! -f b.txt" }, step("b", "a")], { repo: true })).url);
  await button(page, "Approve plan").click();
  await button(page, "Publish anyway").click();
  await expect(page.getByRole("dialog")).toContainText(/The check failed.*a\.txt.*\+Hello.*b\.txt.*\+Hello/s);
  expect(branchesOf((await storedRepo(w)).url)).toEqual(["main"]);
  await submitDialog(page, "Publish anyway");
  await expect(region(page, "Branches")).toContainText("naqsha/");
  await expect(page.getByText("Published although a check failed", { exact: true })).toBeVisible();
});

test("the side that a repair keeps is shown", async ({ page, w, model }) => {
  const resolve = call("resolve_conflict", { path: "greeting.txt", keep: "second", reason: "It is still read" });
  const remove = call("bash", { command: "rm greeting.txt" });
  model.script = (ask) => {
    if (/conflict/i.test(ask.prompt)) return act([resolve])(ask);
    return act([stepOf(ask.prompt) === "a" ? remove : write("greeting.txt")])(ask);
  };
  await page.goto((await w.plan([step("a"), step("b")], { repo: true })).spaceUrl);
  await button(page, "Approve and run").click();
  await expect(article(page, "Plan: Completed")).toBeVisible();
  const repair = article(page, "Resolving a conflict");
  await button(repair, /^resolve_conflict greeting\.txt Keeps the second side/).click();
  await expect(repair).toContainText("It is still read");
});

test("a message after a plan adds a commit to the plan's branch, and every view follows", async ({
  page,
  w,
  model,
}) => {
  model.script = act([write("a.txt")]);
  const plan = await w.plan([step("a")], { repo: true });
  const { url: folder } = await storedRepo(w);
  const branch = `naqsha/${plan.id}`;
  const tip = () => git(folder, "rev-parse", branch).slice(0, 8);
  await page.goto(plan.url);
  await button(page, "Approve plan").click();
  await expect(region(page, "Branches")).toContainText(branch);
  const first = tip();
  await expect(region(page, "Branches")).toContainText(first);
  await expect(region(page, "Changes")).toContainText("a.txt");

  model.script = act([write("more.txt")]);
  await tab(page, "Conversation").click();
  await say(page, "One more file");
  await expect(article(page, "Engineer")).toContainText(branch);
  expect(tip()).not.toBe(first);
  expect(branchesOf(folder)).toEqual(["main", branch]);
  await expect(article(page, "Engineer")).toContainText(tip());
  await expect(article(page, "Plan: Completed")).toContainText(tip());
  await tab(page, "Plan Studio").click();
  await expect(region(page, "Branches")).toContainText(tip());
  await expect(region(page, "Changes")).toContainText("What later messages added");
});

test("a forge's refusal, its pull request and the merge each show under the turn", async ({
  page,
  w,
  model,
  gitHost,
}) => {
  const forge = gitHost.offerOnForge(w.checkout());
  const repo = await w.call("repo.add", { name: "app", url: forge.url });
  const agent = await w.call("agent.create", { name: "Engineer" });
  const space = await w.call("space.create", { agent_id: agent.id, mode: "agent", repo_ids: [repo.id] });
  await w.call("secret.set", { name: "FORGE", value: "dummy-wrong-token" });
  await page.goto(w.url("/settings/repositories"));
  await button(page, "Edit repository").click();
  await page.getByRole("combobox", { name: "Forge", exact: true }).selectOption("Gitea");
  await field(page, "Token for the forge").selectOption("FORGE");
  await field(page, "API address").fill("git.example");
  await expectRefusal(page, "Save", "API address", /https:/);
  await submitDialog(page, "Save", { "API address": "" });
  await page.goto(w.url("/settings/secrets"));
  await expect(row(page, "FORGE")).toContainText(/app.*Opens pull requests/);

  model.script = act([write("hello.txt")], "It greets.");
  await page.goto(w.url(`/spaces/${space.id}`));
  await say(page, "Add a greeting");
  const turn = article(page, "Engineer");
  await expect(turn).toContainText(/cannot be opened for now.*does not accept the token/);
  await w.call("secret.set", { name: "FORGE", value: FORGE_TOKEN });
  await expect(turn.getByRole("link", { name: "Pull request 1" })).toHaveAttribute("href", "https://forge.example/1");
  await expect(turn).toContainText("Draft");
  await expect(turn).not.toContainText("cannot be opened");
  Object.assign(forge.pulls[0]!, { state: "closed", merged_at: "2027-01-01T00:00:00Z" });
  await expect(turn).toContainText("Merged");
});
