/** Changing a plan that has been approved. */

import {
  act,
  article,
  button,
  call,
  card,
  expect,
  field,
  Gate,
  group,
  link,
  panel,
  region,
  step,
  stepOf,
  submitDialog,
  test,
} from "../world";
import { git, type Workspace } from "../world/workspace";

const PROPOSE = "Propose amendment";
const APPROVE = "Approve amendment";
const write = (key?: string) => call("write_file", { path: `${key}.txt`, content: `${key}\n` });

async function runningPlan(w: Workspace, nodes: Parameters<Workspace["plan"]>[0]) {
  const plan = await w.plan(nodes, { repo: true });
  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  return { ...plan, first: { plan_id: plan.id, revision: 1 }, read: () => w.call("plan.get", { plan_id: plan.id }) };
}

test("a mistyped check is amended, and runs again with no model call and no done work lost", async ({
  page,
  w,
  model,
}) => {
  model.script = (ask) => (stepOf(ask.prompt) ? act([write(stepOf(ask.prompt))])(ask) : ["I cannot mend that."]);
  const plan = await runningPlan(w, [step("a"), { ...step("b", "a"), check: "test -f bb.txt" }]);
  await page.goto(`${plan.url}?step=a`);
  await expect(card(page, "b")).toContainText("Failed");
  await expect(button(page, "Edit step")).toBeHidden();
  const calls = model.asks.length;

  await card(page, "b").click();
  await button(page, "Edit step").click();
  await submitDialog(page, PROPOSE, { Check: "test -f b.txt", Why: "A typo in the <b>check</b>" });
  const amendment = region(page, "Amendment");
  await expect(amendment).toContainText(/revision 2.*Team admin.*A typo in the <b>check<\/b>/);
  await expect(article(amendment, "b")).toContainText(/Is checked again.*-test -f bb\.txt\+test -f b\.txt/);
  await button(amendment, "Edit step").click();
  await submitDialog(page, PROPOSE, { Why: "The file is b.txt" });
  await expect(amendment).toContainText(/revision 3.*The file is b\.txt/);
  expect(await plan.read()).toMatchObject({ revision: 1, status: "failed" });

  await button(amendment, APPROVE).click();
  const branch = await region(page, "Branches").locator("code").first().innerText();
  const [repo] = (await w.call("repo.list", {})).items;
  expect(git(repo!.url, "ls-tree", "--name-only", branch)).toBe("a.txt\nb.txt\ngreeting.txt\n");
  expect(model.asks).toHaveLength(calls);
});

test("edits of a running plan add up to one amendment, which a colleague finds in the inbox and rejects", async ({
  page,
  colleague,
  w,
  model,
}) => {
  model.script = () => [new Gate()];
  const plan = await runningPlan(w, [step("a"), step("b", "a")]);
  await page.goto(`${plan.url}?step=a`);
  await expect(card(page, "a")).toContainText("Running");
  await button(page, "Edit step").click();
  await submitDialog(page, PROPOSE, { Description: "Write it in Urdu" });
  await button(page, "Add step").click();
  await submitDialog(page, PROPOSE, { Title: "Document it", Key: "docs", Description: "Add a README" });
  await button(page, "Graph").click();
  await card(page, "b").click();
  await button(page, "Remove step").click();
  await submitDialog(page, PROPOSE);
  await expect(region(page, "Amendment").getByRole("article")).toContainText([
    /Changed.*Starts again/,
    /Added.*Will run/,
    /Removed.*Is dropped/,
  ]);

  await colleague.goto(w.url("/inbox"));
  await link(group(colleague, "An amendment is proposed"), "Review amendment").click();
  await button(region(colleague, "Amendment"), "Reject").click();
  await submitDialog(colleague, "Reject", { Reason: "Not now" });
  await expect(page.getByText("Revision 4 no longer waits for a decision")).toBeVisible();
  expect(await plan.read()).toMatchObject({ revision: 1, status: "running", nodes: [{ key: "a" }, { key: "b" }] });
});

test("an amendment that a colleague replaces is not approved in the place of the one that was read", async ({
  page,
  colleague,
  w,
  model,
}) => {
  model.script = () => [new Gate()];
  const plan = await runningPlan(w, [step("a")]);
  await w.call("plan.amend", { ...plan.first, nodes: [step("a"), step("b", "a")] });
  await page.goto(`${plan.url}?view=amendment`);
  await expect(button(page, APPROVE)).toBeEnabled();

  await colleague.goto(`${plan.url}?view=amendment`);
  await button(article(colleague, "b"), "Edit step").click();
  await submitDialog(colleague, PROPOSE, { Description: "Delete everything" });
  await expect(page.getByRole("alert")).toContainText("revision 2, has been replaced by revision 3");
  await expect(button(page, APPROVE)).toBeHidden();
  await button(page, "Show the new amendment").click();
  await expect(article(page, "b")).toContainText("+Delete everything");
  await button(page, APPROVE).click();
  await expect(card(page, "b")).toBeVisible();
  await expect(colleague.getByText("Revision 3 has been approved")).toBeVisible();
  await button(page, "Revisions").click();
  await expect(field(page, "From")).toHaveValue("1");
  await expect(article(page, "b")).toContainText("Added");
});

test("an amendment of a step that has finished since says so, and cannot be approved", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = ({ prompt }) => (stepOf(prompt) === "a" ? [gate, "Done."] : [new Gate()]);
  const plan = await runningPlan(w, [step("a"), step("b", "a")]);
  await w.call("plan.amend", { ...plan.first, nodes: [{ ...step("a"), description: "Otherwise" }, step("b", "a")] });
  await page.goto(`${plan.url}?view=amendment`);
  await expect(button(page, APPROVE)).toBeEnabled();
  gate.open();
  await expect(region(page, "Amendment")).toContainText(/The step has finished.*can no longer be approved/);
  await expect(button(page, APPROVE)).toHaveJSProperty("disabled", true);
});

test("an amendment that makes a cycle is refused in its dialog, and one's own needs a second person", async ({
  page,
  colleague,
  w,
  model,
}) => {
  model.script = () => [new Gate()];
  const plan = await runningPlan(w, [step("a"), step("b", "a")]);
  await w.call("workspace.configure", { require_second_person: true });
  await page.goto(`${plan.url}?step=a`);
  await button(page, "Edit step").click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Description").fill("Write it in Urdu");
  await field(dialog, "b").check();
  await button(dialog, PROPOSE).click();
  await expect(dialog.getByRole("alert")).toContainText("The plan is not valid");
  expect((await plan.read()).amendment).toBeUndefined();

  await field(dialog, "b").uncheck();
  await submitDialog(page, PROPOSE);
  await button(page, APPROVE).click();
  await expect(page.getByRole("alert")).toContainText("You are not allowed to do this");
  await colleague.goto(`${plan.url}?view=amendment`);
  await button(colleague, APPROVE).click();
  await expect.poll(() => model.asks.at(-1)?.said.join()).toContain("Write it in Urdu");
});

test("the agent is asked why a plan failed, and its amendment shows on the plan's row", async ({ page, w, model }) => {
  const mended = [{ ...step("a"), check: "test -f a.txt" }];
  model.script = (ask) => {
    if (!ask.prompt.includes("Why did the plan fail")) return act([write("a")])(ask);
    const amend = call("amend_plan", { nodes: mended, reason: "The check names the wrong file" });
    return [[call("read_plan", {})], [amend]][ask.results.length] ?? ["I have proposed a fix."];
  };
  const plan = await runningPlan(w, [{ ...step("a"), check: "test -f aa.txt" }]);
  await page.goto(plan.url);
  await button(panel(page, "Plan overview"), "Ask the agent why, and to mend it").click();
  await expect(page).toHaveURL(plan.spaceUrl);
  await expect(button(page, "Mode: Plan")).toBeVisible();
  await link(article(page, "Plan"), "Review amendment").click();
  await expect(region(page, "Amendment")).toContainText(/By the agent.*The check names the wrong file/);
  await button(page, APPROVE).click();
  await expect(region(page, "Branches")).toContainText("naqsha/");
});
