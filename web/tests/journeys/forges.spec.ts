/** A repository's forge, and the turns that tend a pull request once its plan has completed. */

import { generateKeyPairSync } from "node:crypto";
import {
  act,
  article,
  button,
  call,
  expect,
  field,
  generateKey,
  group,
  link,
  region,
  row,
  step,
  submitDialog,
  tab,
  test,
} from "../world";
import { FORGE_TOKEN } from "../world/gitea";
import type { GitHost } from "../world/gitHost";
import type { Model } from "../world/model";
import { postSigned } from "../world/webhooks";
import type { Workspace } from "../world/workspace";

const HOOK_KEY = "dummy-hook-key";

const storedForge = async (w: Workspace) => (await w.call("repo.list", {})).items[0]!.forge;

/** A completed plan with a pull request. Each turn of its agent changes a file. */
async function deliveredPlan(w: Workspace, gitHost: GitHost, model: Model, max_cost_usd?: number) {
  let edits = 0;
  model.script = (ask) => act([call("write_file", { path: "a.txt", content: `Edit ${edits++}\n` })])(ask);
  await w.call("secret.set", { name: "FORGE", value: FORGE_TOKEN });
  await w.call("secret.set", { name: "HOOK", value: HOOK_KEY });
  const forge = gitHost.offerOnForge(w.checkout());
  const repo = await w.call("repo.add", {
    name: "app",
    url: forge.url,
    forge: { kind: "gitea", token_secret: "FORGE", webhook_secret: "HOOK" },
  });
  const agent = await w.call("agent.create", { name: "Engineer" });
  const space = await w.call("space.create", { agent_id: agent.id, mode: "plan", repo_ids: [repo.id] });
  const plan = await w.call("plan.submit", { space_id: space.id, goal: "Greet", nodes: [step("a")] });
  await w.call("plan.approve", { plan_id: plan.id, revision: plan.revision, max_cost_usd });
  await expect.poll(() => forge.pulls.length).toBe(1);

  const hookUrl = `${w.server.url}/api/v1/workspaces/${w.id}/repos/${repo.id}/webhook`;
  const announce = () => postSigned(hookUrl, HOOK_KEY, { pull_request: { number: 1 } });
  return { forge, announce, url: w.url(`/spaces/${space.id}`) };
}

test("a forge's settings are saved whole, with a token or with an app", async ({ page, w, gitHost }) => {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  await w.call("secret.set", { name: "APP_KEY", value: String(privateKey.export({ type: "pkcs1", format: "pem" })) });
  await w.call("secret.set", { name: "FORGE", value: FORGE_TOKEN });
  const repo = await w.call("repo.add", { name: "app", url: gitHost.offerOnForge(w.checkout()).url });
  const kind = page.getByRole("combobox", { name: "Forge", exact: true });
  await page.goto(w.url("/settings/repositories"));
  await button(page, "Edit repository").click();
  await kind.selectOption("GitHub");
  await field(page, "Signs in with").selectOption("A GitHub App");
  await field(page, "App's private key").selectOption("APP_KEY");
  const key = await generateKey(page, "HOOK");
  const url = await group(page, "Webhook's URL").locator("pre").innerText();
  await field(page, "Mend failed CI").uncheck();
  await field(page, "When the base branch conflicts").selectOption("rebase");
  await submitDialog(page, "Save", { "App's id": "1234" });
  const settings = { webhook_secret: "HOOK", mend_ci: false, on_conflict: "rebase" };
  const withApp = { kind: "github", app: { id: "1234", key_secret: "APP_KEY" }, ...settings };
  expect(await storedForge(w)).toEqual(withApp);
  expect(await postSigned(url, key, {})).toBe(202);

  await button(page, "Edit repository").click();
  const request = page.waitForRequest(/repo\.update/);
  await submitDialog(page, "Save", { "Name on commits": "Robot" });
  expect((await request).postDataJSON()).toEqual({ repo_id: repo.id, git_name: "Robot" });

  await button(page, "Edit repository").click();
  await field(page, "Answer reviews").uncheck();
  await submitDialog(page, "Save");
  expect(await storedForge(w)).toEqual({ ...withApp, answer_reviews: false });

  await button(page, "Edit repository").click();
  await kind.selectOption("Gitea");
  await field(page, "Token for the forge").selectOption("FORGE");
  await submitDialog(page, "Save");
  expect(await storedForge(w)).toEqual({ kind: "gitea", token_secret: "FORGE", answer_reviews: false, ...settings });
});

test("a review's turn pauses at the completed plan's cap, and goes on when that is raised", async ({
  page,
  w,
  model,
  gitHost,
}) => {
  // A call costs a dollar, and the step makes two.
  await w.call("workspace.configure", { prices: { scripted: { input: 100, output: 0 } } });
  const { forge, announce, url } = await deliveredPlan(w, gitHost, model, 2.5);
  await page.goto(url);
  forge.review("Please greet in **Urdu** too.");
  await announce();
  const message = article(page, "From a review");
  await expect(message).toContainText(/amina. on the forge/);
  await expect(message).toContainText("Please greet in **Urdu** too.");
  await expect(link(message, "Open the pull request")).toHaveAttribute("href", "https://forge.example/1");

  const paused = page.getByText("has paused at the plan's cost cap");
  await expect(paused).toBeVisible();
  await tab(page, "Plan Studio").click();
  await expect(button(region(page, "Approval and progress"), "Change cap")).toBeVisible();
  await tab(page, "Conversation").click();
  await button(page, "Change cap").click();
  await submitDialog(page, "Save", { "Cost cap (USD)": "100" });
  await expect(article(page, "Engineer")).toContainText("Done.");
  await expect(paused).toBeHidden();

  await page.goto(w.url("/settings/audit"));
  await expect(row(page, "pull_request.answer")).toContainText(/amina. on the forge/);
});

test("CI that cannot be mended is left to a person, until the pull request ends", async ({
  page,
  w,
  model,
  gitHost,
}) => {
  const { forge, announce, url } = await deliveredPlan(w, gitHost, model);
  await page.goto(url);
  forge.statuses = [{ status: "failure", context: "unit tests", description: "test_sum failed" }];
  const notice = region(page, "The pull request needs a person.");
  await expect.poll(() => announce().then(() => notice.isVisible()), { timeout: 120_000 }).toBe(true);
  await expect(notice).toBeInViewport();
  await expect(link(notice, "Pull request 1")).toBeVisible();
  await expect(article(page, "Failed CI").last()).toContainText("test_sum failed");
  await tab(page, "Plan Studio").click();
  await expect(page.getByRole("complementary")).toContainText(/needs a person.*CI still fails/);

  await link(page, "New conversation").click();
  const open = region(page, "Open pull requests");
  await expect(open).toContainText(/Greet.*Pull request 1.*needs a person.*CI still fails/s);
  await link(open, "Greet").click();

  await tab(page, "Conversation").click();
  await expect(notice).toBeVisible();
  Object.assign(forge.pulls[0]!, { state: "closed" });
  await announce();
  await expect(notice).toBeHidden();
});
