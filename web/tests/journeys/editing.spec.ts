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
  await submitDialog(page, "Save as a new revision", { Title: "Test it", Key: "a", Description: "Add tests" });
  await expect(rows.last()).toContainText("Duplicate key");
  await button(rows, "Test it").press("Enter");
  await button(page, "Edit step").press("Enter");
  await field(page, "The check may reach every public host").press("Space");
  await submitDialog(page, "Save as a new revision", { Key: "tests", Check: "make test" });
  await button(rows, "Build a").press("Enter");
  await button(page, "Edit step").press("Enter");
  await submitDialog(page, "Save as a new revision", { Description: "Another step's edit keeps the check" });
  await button(page, "Close").press("Enter");
  await expect(panel(page, "Plan overview")).toContainText("make testThe check may reach every public host");
  await expect(button(page, "Approve plan")).toBeEnabled();

  await button(page, "Revisions").click();
  await field(page, "From").selectOption("Revision 1");
  await page.reload();
  await expect(article(page, "tests")).toContainText(/Added.*\+make test/);
  await expect(article(page, "c")).toContainText(/Changed.*-b\+a/);
  await expect(article(page, "b")).toContainText("Removed");
});

test("an edit of a revision that has been replaced is refused", async ({ page, w }) => {
  const plan = await w.plan([step("a")]);
  await page.goto(plan.url);
  await button(page, "Edit goal").click();
  await w.call("plan.revise", { plan_id: plan.id, revision: 1, goal: "Theirs" });
  await expect(page.getByText("Revision 2")).toBeVisible();
  await page.getByRole("textbox", { name: "Goal" }).fill("Mine");
  await button(page, "Save as a new revision").click();
  await expect(page.getByRole("alert")).toContainText("Someone else has changed this");
  expect((await w.call("plan.get", { plan_id: plan.id })).goal).toBe("Theirs");
});
