/** A workspace with something on every screen. */

import { expect } from "@playwright/test";
import { fillEvidence } from "./evidence";
import { fillMemory } from "./memory";
import { act, call, Gate, type Model, type Part } from "./model";
import { fillPipelines } from "./pipelines";
import { ALL_SCOPES, Workspace } from "./workspace";

const GOAL = "Receipts can be exported as JSON and CSV";

const node = (key: string, title: string, description: string, ...dependsOn: string[]) => ({
  key,
  title,
  description,
  dependsOn,
});

const NODES = [
  node("render", "Extract a renderer", "Move formatting out of `print_receipt`, behind one `Renderer` interface."),
  node("json", "Render as JSON", "Add a JSON renderer. Amounts are integers, in the smallest unit.", "render"),
  node("csv", "Render as CSV", "Add a CSV renderer that quotes as RFC 4180 does.", "render"),
  {
    ...node("flag", "Add the --format flag", "Accept `text`, `json` or `csv`, and default to `text`.", "json", "csv"),
    check: "make test",
  },
  node("docs", "Document both formats", "Add an example of each format to the README.", "csv"),
];

const read = (path: string) => call("read_file", { path });
const write = (path: string, content: string) => call("write_file", { path, content });
const todos = (...items: [string, string][]) =>
  call("todo_write", { todos: items.map(([content, status]) => ({ content, status })) });

/** What each step does, and then says. Two of them never finish. */
const STEPS: Record<string, [Part[], Part[]]> = {
  "Move formatting": [
    [
      read("greeting.txt"),
      write("src/render.py", "renderers = {}\n\n\ndef render(receipt, name):\n    return renderers[name](receipt)\n"),
    ],
    ["Formatting now goes through `render`, and the text output is unchanged."],
  ],
  "Add a JSON renderer": [
    [
      todos(
        ["Write the JSON renderer", "completed"],
        ["Cover refunds and rounding", "in_progress"],
        ["Run the tests", "pending"],
      ),
      write("src/as_json.py", "import json\n\n\ndef as_json(receipt):\n    return json.dumps(receipt)\n"),
    ],
    ["The renderer is in place. Adding the cases for **refunds**, where the amount is negative", new Gate()],
  ],
  "Add a CSV renderer": [
    [read("src/render.py"), write("src/as_csv.py", "import csv\n\nDIALECT = csv.excel\n")],
    ["A merchant's name may hold a comma or a line break, so every field is quoted", new Gate()],
  ],
};

/** A plan with one step that waits for review, and one that has failed. */
async function fillReview(w: Workspace, model: Model, spaceId: string) {
  const nodes = [
    { ...node("wording", "Reword the refund line", "Say who pays the refund."), review: true },
    { ...node("lint", "Lint the templates", "Fix what the linter finds."), check: "make lnit" },
  ];
  model.script = (ask) =>
    act(ask.prompt.includes("who pays") ? [write("refund.txt", "The shop refunds you.\n")] : ["Done."])(ask);
  const { id } = await w.call("plan.submit", { space_id: spaceId, goal: "Refunds are worded clearly", nodes });
  await w.call("plan.approve", { plan_id: id, revision: 1 });
  await expect
    .poll(() => w.call("plan.get", { plan_id: id }))
    .toMatchObject({ nodes: [{ state: "waiting" }, { state: "failed" }] });
  return w.url(`/spaces/${spaceId}/plans/${id}`);
}

export async function furnish(w: Workspace, model: Model) {
  await w.call("workspace.configure", {
    guardrails: [
      { command: "git push", verdict: "deny" },
      { command: "make deploy", verdict: "ask" },
      { paths: ["migrations/", "*.lock"], verdict: "ask" },
    ],
    prices: { scripted: { input: 3, output: 15 } },
    max_monthly_cost_usd: 20,
  });
  const first = await w.space("agent", { repo: true, title: "Notes on deploys" });
  await fillMemory(w, model, first);
  await w.call("agent_notes.set", { agent_id: first.agent_id, content: "The tests need Postgres to be running." });

  for (const name of ["A_SECRET_WITH_A_RATHER_LONG_NAME", "NPM_TOKEN", "SANDBOX_API_KEY", "SIGNING_KEY"])
    await w.call("secret.set", { name, value: "dummy-value" });
  await w.call("repo.update", {
    repo_id: first.repo_ids[0]!,
    env: { NODE_ENV: "test", TZ: "Asia/Karachi" },
    secrets: ["NPM_TOKEN"],
    command_secrets: ["SANDBOX_API_KEY"],
    allowed_hosts: ["*.payments.example"],
  });

  await w.call("group.set", { group: "payments-engineers", role: "member" });
  await w.call("group.set", { group: "auditors", role: "viewer" });
  const pipelines = await fillPipelines(w, model);

  const open = async (title: string, mode: "agent" | "plan") => {
    const { id } = await w.call("space.create", { agent_id: first.agent_id, repo_ids: first.repo_ids, title, mode });
    return { id, url: w.url(`/spaces/${id}`) };
  };
  const propose = async (title: string) => {
    const space = await open(title, "plan");
    model.script = act([read("greeting.txt"), call("submit_plan", { goal: GOAL, nodes: NODES })]);
    await w.turn(space.id, "Accountants want receipts as JSON and as CSV.");
    const { id } = (await w.call("plan.list", { space_id: space.id })).items[0]!;
    return { first: { plan_id: id, revision: 1 }, spaceUrl: space.url, url: `${space.url}/plans/${id}` };
  };

  const turn = await open("رسید کی عبارت", "agent");
  const questions = [
    { question: "Should the Urdu receipt change too?", options: ["Yes", "No"], allow_free_text: true },
  ];
  model.script = ({ results }) =>
    results.length === 0
      ? [
          "میں پہلے `greeting.txt` دیکھتا ہوں۔",
          call("edit_file", { path: "greeting.txt", old: "Helo\nworld", new: "Hello\nworld" }),
        ]
      : [
          "The typo is fixed. Two things remain:\n\n- the **Urdu** receipt\n- the test in `test_receipt.py`",
          call("ask_user", { questions }),
        ];
  await w.turn(turn.id, "رسید کی پہلی سطر میں ہجے کی غلطی ہے، اسے درست کر دیں۔");

  const deliveredPlan = await fillEvidence(w, model, (await open("Spelling", "plan")).id);
  const reviewedPlan = await fillReview(w, model, (await open("Wording of refunds", "plan")).id);

  const draft = await propose("Reorder the export");
  await w.call("plan.revise", { ...draft.first, nodes: NODES.with(0, { ...NODES[0]!, dependsOn: ["docs"] }) });
  const proposed = await propose("Formats for the ledger");
  const running = await propose("Export receipts");

  model.script = ({ prompt, results }) => {
    const [calls, report] = Object.entries(STEPS).find(([words]) => prompt.includes(words))?.[1] ?? [];
    if (!calls || !report)
      return results.length > 0
        ? ["Done."]
        : [call("bash", { command: "make deploy ENV=staging", hosts: ["staging.example"] })];
    // What is streamed before a page opens is not shown to it, so these say it in a message that is stored.
    if (results.length === 0) return calls;
    if (report.length === 1) return report;
    return results.length === calls.length ? [report[0]!, read("greeting.txt")] : report.slice(1);
  };
  await w.call("plan.approve", { ...running.first, max_cost_usd: 5 });
  await expect
    .poll(() => model.asks.filter((it) => it.prompt.includes(GOAL) && it.results.length === 3))
    .toHaveLength(2);

  const amended = NODES.with(3, { ...NODES[3]!, check: "make test lint" }).with(1, {
    ...NODES[1]!,
    description: "Add a JSON renderer. Amounts are decimal strings.",
  });
  await w.call("plan.amend", { ...running.first, nodes: amended, reason: "The ledger cannot read integers." });

  const empty = await Workspace.create(w.server, "Greetings");
  const admin = (await w.call("member.list", {})).items.at(-1);
  return {
    ...pipelines,
    token: (await w.call("token.create", { user_id: admin?.user_id, scopes: ALL_SCOPES })).token,
    emptyToken: (await empty.token("admin")).token,
    emptyOperations: empty.url("/settings/operations"),
    turn: turn.url,
    running: running.spaceUrl,
    runningPlan: running.url,
    deliveredPlan,
    reviewedPlan,
    proposedPlan: proposed.url,
    draftPlan: draft.url,
    notes: w.url(`/settings/agents/${first.agent_id}/memory`),
    /** The overlay is on every page, so a call is blocked only while it is wanted. */
    async blockCall() {
      await w.turn(first.id, "Deploy it");
      const [request] = (await w.call("approval.list", { status: "pending", kind: "tool_call" })).items;
      return () => w.call("approval.decide", { approval_id: request!.id, decision: "reject" });
    },
  };
}
