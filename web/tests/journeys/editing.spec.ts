import { article, button, centreOf, drag, expect, field, panel, step, submitDialog, test } from "../world";

test("an edge that makes a cycle is marked on the graph, and stops approval until it is removed", async ({
  page,
  w,
}) => {
  const plan = await w.plan([step("a"), step("b", "a"), step("c")]);
  const node = (key: string) => button(page, new RegExp(`^Build ${key}`));
  await page.goto(plan.url);
  await drag(page, node("b").locator(".source"), await centreOf(node("a").locator(".target")));

  await expect(node("a")).toContainText("Cycle");
  await expect(node("c")).not.toContainText("Cycle");
  await expect(page.locator(".react-flow__edge.invalid")).toHaveCount(2);
  await expect(button(page, "Approve plan")).toBeDisabled();

  await field(page, "b depends on a").dispatchEvent("click");
  await button(page, /^Remove the dependency/).click();
  await expect(button(page, "Approve plan")).toBeEnabled();
  const { revision, nodes } = await w.call("plan.get", { plan_id: plan.id });
  expect([revision, ...nodes.map((it) => it.dependsOn)]).toEqual([3, ["b"], [], []]);
});

test("the list view edits steps from the keyboard, and revisions are compared", async ({ page, w }) => {
  await page.goto(`${(await w.plan([step("a"), step("b", "a"), step("c", "b")])).url}?view=list`);
  const rows = page.getByRole("table", { name: "Steps" }).locator("tbody tr");
  await expect(rows.last()).toContainText(/Build c.*Critical path.*Pending.*b/);

  await button(rows, "Build b").press("Enter");
  await expect(panel(page, "Step inspector")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button(rows, "Build b")).toBeFocused();
  await page.keyboard.press("Enter");
  await button(page, "Remove step").press("Enter");
  await submitDialog(page, "Remove");
  await expect(rows.last().getByRole("cell").nth(1)).toHaveText("a");

  await button(page, "Add step").press("Enter");
  await field(page, "c").press("Space");
  await field(page, "Key").fill("a");
  await expect(field(page, "Key")).toHaveAccessibleDescription("This key is taken.");
  await submitDialog(page, "Save as a new revision", { Title: "Test it", Key: "test", Description: "Add tests" });
  await button(rows, "Test it").press("Enter");
  await button(page, "Edit step").press("Enter");
  await field(page, "The check may reach every public host").press("Space");
  await submitDialog(page, "Save as a new revision", { Key: "tests", Check: "make test" });
  await button(rows, "Build a").press("Enter");
  await button(page, "Edit step").press("Enter");
  await submitDialog(page, "Save as a new revision", { Description: "Another step's edit keeps the check" });
  await button(page, "Close").press("Enter");
  await expect(panel(page, "Plan overview")).toContainText(
    /does not give them the network.*make testThe check may reach every public hostIt asks a person again/,
  );
  await expect(button(page, "Approve plan")).toBeEnabled();

  await button(page, "Revisions").click();
  await field(page, "From").selectOption("Revision 1");
  await page.reload();
  await expect(article(page, "tests")).toContainText(/Added.*\+make test/);
  await expect(article(page, "c")).toContainText(/Changed.*-b\+a/);
  await expect(article(page, "b")).toContainText("Removed");
});

test("a goal that is being edited shows a revision that arrives, and is saved on top of it", async ({ page, w }) => {
  const plan = await w.plan([step("a")]);
  await page.goto(plan.url);
  await button(page, "Edit goal").click();
  await page.getByRole("textbox", { name: "Goal" }).fill("Mine");
  await w.call("plan.revise", { plan_id: plan.id, revision: 1, goal: "Theirs", nodes: [step("b")] });
  await expect(page.getByRole("dialog")).toContainText(/Revision 2 arrived.*\+Theirs/);
  await submitDialog(page, "Save as a new revision");
  expect(await w.call("plan.get", { plan_id: plan.id })).toMatchObject({ goal: "Mine", nodes: [{ key: "b" }] });
});

test("a step cannot take another's key, and saving one unchanged makes no revision", async ({ page, w }) => {
  const plan = await w.plan([step("schema"), step("tests"), step("deploy", "schema")]);
  await page.goto(`${plan.url}?step=schema`);
  await button(page, "Edit step").click();
  await field(page, "Key").fill("tests");
  await button(page, "Save as a new revision").click();
  await expect(field(page, "Key")).toHaveJSProperty("validationMessage", "This key is taken.");
  await submitDialog(page, "Save as a new revision", { Key: "schema" });
  await button(page, "Edit goal").click();
  await submitDialog(page, "Save as a new revision");
  expect(await w.call("plan.get", { plan_id: plan.id })).toMatchObject({
    revision: 1,
    nodes: [{}, {}, { dependsOn: ["schema"] }],
  });
});
