import {
  act,
  button,
  call,
  composer,
  expect,
  field,
  group,
  link,
  region,
  row,
  signIn,
  step,
  submitDialog,
  tab,
  test,
} from "../world";

test("an agent's notes are read and edited in its Memory tab, but not over newer ones", async ({ page, w, model }) => {
  const space = await w.space();
  model.script = act([call("update_my_notes", { content: "The tests need Docker" })]);
  await w.turn(space.id, "Take a note");
  await page.goto(w.url("/settings"));
  await link(page.getByRole("table"), "Engineer").click();
  await tab(page, "Memory").click();

  const notes = field(page, "Working memory");
  await expect(notes).toHaveValue("The tests need Docker");
  await notes.fill("The tests need Podman");
  await button(page, "Save").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect((await w.call("agent_notes.get", { agent_id: space.agent_id })).content).toBe("The tests need Podman");

  await notes.fill("Mine");
  await tab(page, "Profile").click();
  await page.reload();
  await tab(page, "Memory").click();
  await expect(notes).toHaveValue("Mine");
  await w.call("agent_notes.set", { agent_id: space.agent_id, content: "Theirs" });
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("Someone else has changed this");
  await expect(group(page, "The newer version")).toContainText("Theirs");
  await button(page, "Save mine over it").click();
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect((await w.call("agent_notes.get", { agent_id: space.agent_id })).content).toBe("Mine");

  await notes.fill("Mine again");
  await w.call("agent_notes.set", { agent_id: space.agent_id, content: "Theirs again" });
  await expect(group(page, "The newer version")).toContainText("Theirs again");
  await button(page, "Discard changes").click();
  await expect(notes).toHaveValue("Theirs again");
});

test("grants and strict memory are stored", async ({ page, w }) => {
  const grants = async () => (await w.call("memory_access_grant.list", {})).items;
  await page.goto(w.url("/settings/access"));
  await page.getByRole("switch", { name: "Strict memory" }).click();
  await expect.poll(() => w.call("workspace.settings", {})).toMatchObject({ strict_memory: true });
  await button(page, "Add grant").click();
  await submitDialog(page, "Save", { Role: "sre", Domain: "*" });
  await field(page, "Permission").selectOption("None");
  await expect.poll(grants).toEqual([{ role: "sre", domain: "*", permission: "none" }]);
  await button(page, "Remove").click();
  await submitDialog(page, "Remove");
  await expect(page.getByText("No grants")).toBeVisible();
});

test("the grants page says what a permission means, warns of a name that matches nothing, and asks before a removal", async ({
  page,
  w,
  model,
}) => {
  await w.call("agent.create", { name: "Engineer", role: "backend" });
  await w.call("memory_fact.import", { facts: [{ domain: "Größe", topic: "limit", content: "It is 2 MB" }] });
  await w.call("memory_access_grant.upsert", { role: "BACKEND", domain: "GRÖSSE", permission: "none" });
  await w.call("memory_access_grant.upsert", { role: "backend", domain: "*", permission: "write" });
  await page.goto(w.url("/settings/access"));
  const space = await w.space();
  const write = async (content: string) => {
    model.script = act([call("propose_fact", { domain: "größe", topic: "limit", content })]);
    await w.turn(space.id, "Note it");
    return (await w.call("memory_fact.list", { contains: content })).items;
  };
  await expect(page.getByText("The agent can still write new facts in it")).toBeVisible();
  expect(await write("It is 3 MB")).toHaveLength(1);
  await page.getByRole("switch", { name: "Strict memory" }).click();
  await expect(page.getByText("the agent writes nothing in it")).toBeVisible();
  expect(await write("It is 4 MB")).toHaveLength(0);

  await button(page, "Add grant").click();
  await field(page, "Role").fill("bakend");
  await expect(page.getByRole("dialog")).toContainText("No agent has this role.");
  await submitDialog(page, "Save", { Domain: "secrets" });
  await expect(row(page, "bakend")).toContainText(/No agent has this role.*no such domain yet/);
  await expect(row(page, "GRÖSSE")).not.toContainText(/No agent|no such domain/);

  await button(row(page, "GRÖSSE"), "Remove").click();
  await expect(page.getByRole("dialog")).toContainText("will then have Write in place of None");
  await submitDialog(page, "Cancel");
  expect((await w.call("memory_access_grant.list", {})).items).toHaveLength(3);
});

test("guardrails, limits, budgets and prices are stored", async ({ page, w }) => {
  const settings = () => w.call("workspace.settings", {});
  await page.goto(w.url("/settings/guardrails"));
  await button(page, "Add rule").click();
  await submitDialog(page, "Add", { Command: "git push" });
  await field(page, "Commands that no rule matches").selectOption("Deny");
  await page.getByRole("switch", { name: "Require a second person" }).click();
  await expect.poll(settings).toMatchObject({
    guardrails: [{ command: "git push", verdict: "ask" }],
    unlisted_commands: "deny",
    require_second_person: true,
  });
  await button(page, "Remove").click();
  await expect(page.getByText("No rules")).toBeVisible();

  await link(page, "Limits and budgets").click();
  await button(page, "Add price").click();
  await submitDialog(page, "Save", { Model: "scripted", Input: "3", Output: "15" });
  await field(page, "Parallel steps in one plan").fill("4");
  await field(page, "Delegation depth").fill("1");
  await field(page, "Monthly budget (USD)").fill("250");
  await button(page, "Save").click();
  await expect.poll(settings).toMatchObject({
    max_parallel_steps_per_plan: 4,
    max_delegation_depth: 1,
    max_monthly_cost_usd: 250,
    prices: { scripted: { input: 3, output: 15 } },
  });
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  await field(page, "Monthly budget (USD)").clear();
  await button(page, "Save").click();
  await expect.poll(async () => (await settings()).max_monthly_cost_usd).toBeNull();
});

test("a new member's token is shown once, and works until it is revoked", async ({ page, w }) => {
  await page.goto(w.url("/settings/members"));
  await button(page, "Add member").click();
  await submitDialog(page, "Add", { Name: "Reviewer" });
  await button(page, "New token").click();
  await field(page, "Owner").selectOption("Reviewer");
  await button(page, "Create").click();
  const token = await page.getByRole("dialog").locator("pre").innerText();
  await page.keyboard.press("Escape");
  await expect(page.getByText(token)).toBeHidden();

  expect(await w.statusFor(token)).toBe(200);
  await button(region(page, "Tokens").getByRole("row", { name: "Reviewer" }), "Revoke").click();
  await submitDialog(page, "Revoke");
  expect(await w.statusFor(token)).toBe(401);
});

test("a viewer is offered nothing that changes anything", async ({ page, w }) => {
  const plan = await w.plan([step("a")]);
  await signIn(page, w.server, (await w.token("viewer", ["read"])).token);
  await page.goto(plan.spaceUrl);
  await expect(page.getByText("You can read here, but not write.")).toBeVisible();
  await expect(composer(page)).toBeHidden();
  await link(page, "Open").click();
  await expect(page.getByText("This waits for a member")).toBeVisible();
  await expect(button(page, /Approve|Add step|Edit/)).toHaveCount(0);
  await page.goto(w.url("/settings/limits"));
  await expect(field(page, "Delegation depth")).toBeDisabled();
  await expect(link(page, "Secrets")).toBeHidden();
});

test("the command menu goes anywhere from the keyboard, and a wrong address says so", async ({ page, w }) => {
  const space = await w.space("agent", { title: "Refund receipts" });
  await page.goto(w.url("/spaces/nowhere/plans"));
  await expect(page.getByRole("alert")).toBeVisible();
  await page.goto(w.url("/nowhere"));
  await expect(page.getByText("There is no such page")).toBeVisible();
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill("refund");
  await expect(page.getByRole("option")).toHaveText([/^Refund receipts/]);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(space.url);
  await expect(composer(page)).toBeFocused();
});
