import { layCable } from "../world/cable";
import { git } from "../world/workspace";
import {
  act,
  article,
  button,
  call,
  expect,
  field,
  Gate,
  link,
  panel,
  region,
  say,
  step,
  stepOf,
  submitDialog,
  tab,
  test,
} from "../world";

const DIAMOND = [step("base"), step("left", "base"), step("right", "base"), step("docs", "left", "right")];
const write = (key?: string) => call("write_file", { path: `${key}.txt`, content: `${key}\n` });

test("a plan that arrives opens Plan Studio once, and shows as a row", async ({ page, w, model }) => {
  model.script = act([call("submit_plan", { goal: "Greet in Urdu", nodes: DIAMOND })]);
  const space = await w.space("plan");
  await page.goto(space.url);
  await say(page, "Plan it");
  await expect(tab(page, "Plan Studio")).toHaveAttribute("aria-selected", "true");

  await tab(page, "Conversation").click();
  const row = article(page, "Plan");
  await expect(row).toContainText(/Greet in Urdu.*Proposed.*4 steps/);
  await w.call("plan.submit", { space_id: space.id, goal: "Greet in Sindhi", nodes: DIAMOND });
  await expect(row).toContainText("Greet in Sindhi");
  await page.reload();
  await expect(button(row, "Approve and run")).toBeVisible();
  await expect(page).toHaveURL(space.url);
  await link(row, "Open").click();
  await link(page, "See what changed").click();
  await expect(button(page, "Approve plan")).toBeEnabled();
});

test("a plan that is old when it arrives opens nothing", async ({ page, w }) => {
  const space = await w.space("plan");
  const cable = await layCable(w.server.url);
  await page.goto(cable.through(space.url));
  await expect(page.getByText("No messages yet")).toBeVisible();
  cable.cut();
  await w.call("plan.submit", { space_id: space.id, goal: "Late", nodes: DIAMOND });
  // The page takes the time from the server's replies, so those are made to say that a minute has passed.
  const date = new Date(Date.now() + 60_000).toUTCString();
  const { items } = await w.call("space.events", { space_id: space.id });
  const body = items.map((it) => `id: ${it.seq}\ndata: ${JSON.stringify(it)}\n\n`).join("");
  await page.route("**/spaces/*/events*", (route) => route.fulfill({ headers: { date }, body }));
  await expect(article(page, "Plan")).toContainText("Late");
  await expect(page).toHaveURL(cable.through(space.url));
});

test("parallel steps stream in blocks of their own, and one stops without the other", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = ({ prompt }) =>
    stepOf(prompt) === "base" ? ["Laid."] : [`On the ${stepOf(prompt)}`, gate, ", done."];
  const plan = await w.plan(DIAMOND);
  await page.goto(plan.spaceUrl);
  await button(page, "Approve and run").click();

  const [left, right] = [article(page, "Build left"), article(page, "Build right")];
  await expect(left.locator(".prose")).toHaveText("On the left");
  await expect(right.locator(".prose")).toHaveText("On the right");
  await expect(button(page, "Mode: Agent")).toBeVisible();
  await expect(panel(page, "Side panel").getByRole("heading")).toHaveText(["Todos", "Goal", "About"]);
  await expect(region(page, "Goal")).toContainText(/Greet in two languages.*1\/4/);
  await button(left, "What the agent was asked").click();
  await expect(left).toContainText("Write the file left.txt");

  await button(left, /^Stop/).click();
  await expect(left).toContainText("Stopped");
  await expect(right).toContainText("Running");
  await expect(region(page, "Goal")).toContainText("3/4");

  await button(page, "Stop the goal").click();
  await submitDialog(page, "Cancel plan");
  await expect(article(page, "Plan: Cancelled")).toBeVisible();
  await expect(right).toContainText("Stopped");
});

test("the graph follows a run, and failed steps are retried or skipped until there is a branch", async ({
  page,
  w,
  model,
}) => {
  const broken = new Set(["left", "right"]);
  const gate = new Gate();
  model.script = (ask) => {
    const key = stepOf(ask.prompt) ?? "";
    return broken.has(key) ? [{ refuse: "out of order" }] : act([gate, write(key)], `Wrote ${key}.`)(ask);
  };
  await w.call("workspace.configure", { prices: { scripted: { input: 3, output: 20 } } });
  const plan = await w.plan(DIAMOND, { repo: true });
  await page.goto(plan.url);
  await expect(panel(page, "Plan overview")).toContainText(/Estimated cost\$[\d.]+ – \$[\d.]+.*base → \w+ → docs/);
  await expect(page.locator(".react-flow__edge.critical")).toHaveCount(2);
  await button(page, "Approve plan").click();

  const node = (key: string) => button(page, new RegExp(`^Build ${key}`));
  await expect(node("base")).toContainText("Running");
  gate.open();
  await expect(node("docs")).toContainText("Blocked");
  await expect(node("right")).toContainText("Failed");

  const inspector = panel(page, "Step inspector");
  broken.delete("left");
  await node("left").click();
  await expect(region(inspector, "Transcript")).toContainText("out of order");
  await button(inspector, "Retry").click();
  await expect(region(inspector, "Transcript")).toContainText("Wrote left.");
  await expect(region(inspector, "Changes").getByRole("insertion")).toHaveText("+left");
  await expect(inspector).toContainText("Real cost$0.10");
  await node("right").press("Enter");
  await button(inspector, "Skip").click();
  await submitDialog(page, "Skip");
  await button(inspector, "Close").click();

  const branch = await region(page, "Branches").locator("code").first().innerText();
  const [repo] = (await w.call("repo.list", {})).items;
  expect(git(repo!.url, "ls-tree", "--name-only", branch)).toBe("base.txt\ndocs.txt\ngreeting.txt\nleft.txt\n");
  await expect(region(page, "Changes").getByRole("button")).toHaveCount(3);
});

test("a plan pauses at its cost cap, and goes on when the cap is raised", async ({ page, w }) => {
  await w.call("workspace.configure", { prices: { scripted: { input: 100, output: 0 } } });
  await page.goto((await w.plan([step("a"), step("b", "a"), step("c", "b")])).url);
  await field(page, "Cost cap (USD)").fill("1.5");
  await button(page, "Approve plan").click();
  await expect(page.getByText("Paused", { exact: true }).first()).toBeVisible();
  await expect(region(page, "Approval and progress")).toContainText("Cap $1.50");
  await button(page, "Change cap").click();
  await submitDialog(page, "Save", { "Cost cap (USD)": "100" });
  await expect(region(page, "Approval and progress")).toContainText(/3 of 3 done.*Real cost \$3\.00/);
});

test("a cost with no price is unknown, and Plan Studio cancels", async ({ page, w, model }) => {
  model.script = ({ prompt }) => (stepOf(prompt) === "a" ? ["Done."] : [new Gate()]);
  await page.goto((await w.plan([step("a"), step("b", "a")])).url);
  const bar = region(page, "Approval and progress");
  await expect(region(page, "Estimate")).toContainText(/Estimated costunknown.*Estimated time/);
  await button(page, "Approve plan").click();
  await expect(bar).toContainText(/1 of 2 done.*Real cost unknown/);
  await button(bar, "Cancel plan").click();
  await submitDialog(page, "Cancel plan");
  await expect(button(page, /^Build b/)).toContainText("Cancelled");
});

test("a check is shown before approval, and its failure fails the step", async ({ page, w }) => {
  const check = "test -f a.txt";
  await page.goto((await w.plan([{ ...step("a"), check }], { repo: true })).url);
  await expect(region(page, "Checks")).toContainText(check);
  await button(page, "Approve plan").click();
  await button(page, /^Build a/).click();
  await expect(region(page, "Transcript")).toContainText(/check test -f a\.txt.*The check failed/s);
  await expect(region(page, "Changes")).toContainText("No file was changed.");
});

test("a conflict is foreseen, its repair is shown, and a merge that failed is retried", async ({ page, w, model }) => {
  const overwrite = (content: string) => act([call("write_file", { path: "greeting.txt", content })]);
  model.script = (ask) =>
    /conflict/i.test(ask.prompt) ? [{ refuse: "not now" }] : overwrite(`${stepOf(ask.prompt)}\n`)(ask);
  const rivals = ["a", "b"].map((key) => ({ ...step(key), paths: ["greeting.txt"] }));
  await page.goto((await w.plan(rivals, { repo: true })).url);
  await expect(field(page, "Violations and warnings")).toContainText("greeting.txt");
  await button(page, "Approve plan").click();
  await expect(button(page, "Retry the merge")).toBeVisible();
  await expect(button(page, /anyway$/)).toBeHidden();

  model.script = overwrite("a and b\n");
  await button(page, "Retry the merge").click();
  await expect(region(page, "Changes")).toContainText("+a and b");
  await tab(page, "Conversation").click();
  await expect(article(page, "Resolving a conflict").last()).toContainText("write_file greeting.txt");
  await expect(article(page, "Plan: Completed")).toContainText("naqsha/");
});

test("a rejection's reason reaches the agent", async ({ page, w, model }) => {
  await page.goto((await w.plan(DIAMOND)).url);
  await button(page, "Reject").click();
  await submitDialog(page, "Reject", { Reason: "Too many steps" });
  await expect(page.getByText("This revision was rejected")).toBeVisible();
  await expect.poll(() => model.asks[0]?.prompt).toContain("Too many steps");
});
