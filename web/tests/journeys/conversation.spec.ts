import { layCable } from "../world/cable";
import { act, article, button, call, composer, expect, Gate, panel, region, say, test } from "../world";

test("an answer streams as Markdown, with its tool calls folded and its edits as diffs", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = ({ results }) =>
    results.length > 0
      ? ["It is **fixed**", gate, " in `greeting.txt`."]
      : [
          call("todo_write", { todos: [{ content: "Fix the typo", status: "in_progress" }] }),
          call("edit_file", { path: "greeting.txt", old: "Helo", new: "Hello" }),
        ];
  await page.goto((await w.space("agent", { repo: true })).url);
  await say(page, "Fix the typo");

  const turn = article(page, "Engineer");
  await expect(turn.locator("strong")).toHaveText("fixed");
  await expect(turn).toContainText("Running");
  await expect(region(panel(page, "Side panel"), "Todos")).toContainText("Fix the typo");
  await expect(turn.getByRole("insertion")).toBeHidden();
  await button(turn, /^edit_file greeting\.txt/).click();
  await expect(turn.getByRole("deletion")).toHaveText("-Helo");
  await expect(turn.getByRole("insertion")).toHaveText("+Hello");

  gate.open();
  await expect(turn).toContainText("naqsha/");
  await expect(turn.getByText("It is")).toHaveText("It is fixed in greeting.txt.");
  await button(turn, "Changes").click();
  await expect(turn).toContainText("@@ -1,2 +1,2 @@-Helo+Hello world");
});

test("a turn can be stopped, and keeps what it had said", async ({ page, w, model }) => {
  model.script = () => ["Let me think", new Gate()];
  await page.goto((await w.space()).url);
  await say(page, "Think");
  await expect(article(page, "Engineer")).toContainText("Let me think");
  await button(page, /^Stop/).click();
  await expect(article(page, "Engineer")).toContainText(/Let me think.*Stopped before it finished/);
});

test("a turn that is stopped shows its edits, and that they were not pushed", async ({ page, w, model }) => {
  const edit = call("edit_file", { path: "greeting.txt", old: "Helo", new: "Hello" });
  model.script = ({ results }) => (results.length > 0 ? ["One more thing", new Gate()] : [edit]);
  await page.goto((await w.space("agent", { repo: true })).url);
  await say(page, "Fix the typo");
  const turn = article(page, "Engineer");
  await expect(turn).toContainText("One more thing");
  await button(page, /^Stop/).click();
  await button(turn, "Changes that were not pushed").click();
  await expect(turn).toContainText("The conversation's next turn or plan takes them up");
  await expect(turn.getByRole("insertion")).toHaveText("+Hello");
});

test("a failed turn says why and can be tried again, and a refused message comes back to the composer", async ({
  page,
  w,
  model,
}) => {
  model.script = () => [{ refuse: "no such model" }];
  await page.goto((await w.space()).url);
  await say(page, "Hello");
  await expect(article(page, "Engineer")).toContainText(/The model failed.*no such model/);
  model.script = ({ prompt }) => [`Answer to ${prompt}`];
  await button(page, "Send the message again").click();
  await expect(article(page, "Engineer").last()).toContainText(/Answer to.*Hello/s);
  await expect(button(page, "Send the message again")).toBeHidden();

  await say(page, "long ".repeat(30_000));
  await expect(page.getByRole("alert")).toContainText("That value was refused");
  await page.reload();
  expect(await composer(page).inputValue()).toHaveLength(150_000);
});

test("a delegated task is a block of its own", async ({ page, w, model }) => {
  const space = await w.space();
  const { id } = await w.call("agent.create", { name: "Tester" });
  const delegate = act([call("delegate_task", { agent_id: id, task: "Run the tests" })], "They pass.");
  model.script = (ask) => (ask.prompt.includes("Run the tests") ? ["All green."] : delegate(ask));
  await page.goto(space.url);
  await say(page, "Is it sound?");
  await expect(article(page, /Delegated to.*Tester/)).toContainText("All green.");
  await expect(article(page, "Engineer")).toContainText("They pass.");
});

test("what models and people write stays text", async ({ page, w, model }) => {
  const markup = `<img src=x onerror="document.title='run'"><script>document.title='run'</script>`;
  const links = "![chart](http://localhost/chart.png) [run](javascript:void(0)) [docs](http://localhost/docs)";
  model.script = () => [`${markup}\n\n${links}`];
  const response = await page.goto((await w.space("agent", { title: "<b>Title</b>" })).url);
  expect(response?.headers()["content-security-policy"]).toContain("script-src 'self';");
  await say(page, markup);

  const messages = region(page, "Messages");
  await expect(messages.getByText(markup)).toHaveCount(2);
  await expect(messages.getByRole("link")).toHaveText(["[Image: chart]", "docs"]);
  await expect(messages.locator("img, script")).toHaveCount(0);
  await expect(page).toHaveTitle("<b>Title</b> · Naqsha");

  model.script = () => [`${">".repeat(6_000)} too deep to parse`];
  await say(page, "Quote it");
  await expect(messages.getByText(/^>+ too deep to parse$/)).toBeAttached();
});

test("a lost connection shows, and recovers with no gap and no repeat", async ({ page, w, model }) => {
  const gate = new Gate();
  model.script = ({ prompt }) => (prompt === "one" ? ["Answer", gate, " to one"] : [`Answer to ${prompt}`]);
  const space = await w.space();
  const cable = await layCable(w.server.url);
  await page.goto(cable.through(space.url));
  await say(page, "one");
  await expect(article(page, "Engineer")).toContainText("Answer");

  cable.cut();
  await expect(page.getByText("Connection lost")).toBeVisible();
  gate.open();
  await w.turn(space.id, "two");
  cable.mend();
  await expect(page.getByText("Connection lost")).toBeHidden();
  await say(page, "three");
  const said = ["one", "two", "three"].flatMap((it) => [it, `Answer to ${it}`]);
  await expect(region(page, "Messages").locator(".prose")).toHaveText(said);
});

test("a stream that a proxy answers with 502 is opened again", async ({ page, w, model }) => {
  model.script = ({ prompt }) => [`Answer to ${prompt}`];
  const space = await w.space();
  const stream = (url: URL) => url.pathname.endsWith(`/spaces/${space.id}/events`);
  await page.route(stream, (route) => route.fulfill({ status: 502, contentType: "text/html", body: "<h1>502</h1>" }));
  await page.goto(space.url);
  await expect(page.getByText("Connection lost")).toBeVisible();
  await w.turn(space.id, "one");

  await page.unroute(stream);
  await expect(region(page, "Messages").locator(".prose")).toHaveText(["one", "Answer to one"]);
  await expect(page.getByText("Connection lost")).toBeHidden();
});

test("a message whose reply is lost is sent again, and arrives once", async ({ page, w }) => {
  const space = await w.space();
  await page.goto(space.url);
  await page.route("**/space.send", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const resent = page.waitForResponse("**/space.send");
  await say(page, "Once");
  expect((await resent).status()).toBe(200);
  const { items } = await w.call("space.events", { space_id: space.id });
  expect(items.filter((it) => it.type === "user_message")).toHaveLength(1);
});
