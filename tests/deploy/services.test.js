/**
 * The services as processes, with the arguments, settings, secrets and NATS users that the chart renders. Every
 * connection out of them is TLS under a private CA. The tests share one release, and go in order.
 */

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { connect } from "nats";
import { newWorkspace } from "./world/api.js";
import { EXAMPLE, render } from "./world/chart.js";
import { call, gate } from "./world/model.js";
import { KEYS, newRepo } from "./world/outside.js";
import { startPod } from "./world/pods.js";
import { naqsha, run, stopAll, until } from "./world/process.js";
import { startPrometheus } from "./world/prometheus.js";
import { ADMIN_TOKEN, startRelease } from "./world/release.js";
import { NATS_PASSWORDS, SERVICES } from "./world/servers.js";
import { newOpenPgpKey } from "./world/signing.js";

let release, workspace, jvmRunners;

before(async () => {
  release = await startRelease();
  workspace = await newWorkspace(release.gateways, ADMIN_TOKEN);
  const line = release.outside.url.replace("://", `://x-access-token:${KEYS.git}@`);
  release.store["naqsha-git"][`${workspace.id}.credentials`] = `${line}\n`;
});
after(stopAll);

/** What KEDA's scaler asks NATS for a pool, and how it adds the answer up. */
async function lag(pool) {
  const trigger = release.chart.get("ScaledObject", `naqsha-runner-${pool}`).spec.triggers[0].metadata;
  const url = `http://${trigger.natsServerMonitoringEndpoint}/jsz?acc=${trigger.account}&consumers=true&config=true`;
  const named = (list, name) => list.find((it) => it.name === name);
  const account = named((await (await fetch(url)).json()).account_details, trigger.account);
  const consumer = named(named(account.stream_detail, trigger.stream).consumer_detail, trigger.consumer);
  return consumer.num_pending + consumer.num_ack_pending;
}

async function addRepo(name, pool) {
  const git = await newRepo(name);
  const { id, warning } = await workspace.call("repo.add", { name, pool, url: `${release.outside.url}/git/${name}` });
  return { git, repo_ids: [id], warning };
}

const dispatch = async (text, more) =>
  (await workspace.call("run.dispatch", { agent_id: workspace.agent_id, mode: "agent", text, ...more })).run_id;

test("with no runner up, KEDA's consumers exist, and count their own pool's queued and running work", async () => {
  assert.deepEqual([await lag("default"), await lag("jvm")], [0, 0]);
  const held = gate();
  release.outside.script = () => [held, "Done."];
  const { repo_ids, warning } = await addRepo("ledger", "jvm");
  assert.match(warning, /no runner is up/);
  const runs = [await dispatch("One"), await dispatch("Two"), await dispatch("Three")];
  const inPool = await dispatch("Four", { repo_ids });
  await until(async () => (await lag("default")) === 3 && (await lag("jvm")) === 1);

  await release.scaleUp("runner-default", 2);
  const status = async (run_id) => (await workspace.call("run.get", { run_id })).status;
  for (const id of runs) await until(async () => (await status(id)) === "running");
  assert.equal(await status(inPool), "queued");
  await until(async () => (await lag("default")) === 3);

  jvmRunners = await release.scaleUp("runner-jvm", 2);
  held.open();
  for (const id of [...runs, inPool]) assert.equal((await workspace.ended(id)).outcome, "done");
  await until(async () => (await lag("default")) + (await lag("jvm")) === 0);
});

test("a plan is made, approved and run, and its branch lands on the git host", async () => {
  const step = (key, ...dependsOn) => ({ key, title: key, description: `Write the file ${key}.txt`, dependsOn });
  const plan = { goal: "Greet", nodes: [step("left"), step("right"), step("both", "left", "right")] };
  release.outside.script = ({ prompt, results }) => {
    const key = /Write the file (\w+)\.txt/.exec(prompt)?.[1];
    if (results.length > 0) return ["Done."];
    return [key ? call("write_file", { path: `${key}.txt`, content: key }) : call("submit_plan", plan)];
  };
  const { git, repo_ids } = await addRepo("app");
  const space_id = (await workspace.call("space.create", { agent_id: workspace.agent_id, mode: "plan", repo_ids })).id;
  const streams = release.gateways.map((it) => workspace.watch(it, `spaces/${space_id}/events`));
  await Promise.all(streams.map((it) => it.response));

  const { run_id } = await workspace.call("space.send", { space_id, text: "Plan a greeting" });
  assert.equal((await workspace.ended(run_id)).outcome, "plan_submitted");
  const [request] = (await workspace.call("approval.list", { kind: "plan" })).items;
  await workspace.call("approval.decide", { approval_id: request.id, decision: "approve" });

  const ended = await until(async () => {
    const [{ id }] = (await workspace.call("plan.list", { space_id })).items;
    const plan = await workspace.call("plan.get", { plan_id: id });
    return plan.status !== "running" && plan;
  });
  assert.equal(ended.status, "completed");
  const files = await git("ls-tree", "--name-only", ended.branches[0].branch);
  assert.equal(files, "README.md\nboth.txt\nleft.txt\nright.txt\n");
  for (const stream of streams) {
    await until(() => /"plan_changed".*"completed"/.test(stream.text));
    stream.close();
  }
  await until(async () => (await workspace.call("audit.list", { operation: "plan." })).items.length > 0);
});

/** Has a run write one file, and describes the commit that the git host then has. */
async function deliver(name, key, pool) {
  const { git, repo_ids } = await addRepo(name, pool);
  release.outside.script = ({ results }) => [
    results.length > 0 ? "It greets." : call("write_file", { path: "hello.txt", content: "Hello" }),
  ];
  const { outcome, error, branches } = await workspace.ended(await dispatch("Add a greeting", { repo_ids }));
  assert.equal(outcome, "done", error);
  const [{ branch }] = branches;
  const show = async (format) => (await git(...key.trust, "log", "-1", `--format=${format}`, branch)).trim();
  return { branch, show, refs: await git("for-each-ref", "--format=%(refname)") };
}

test("a commit has the chart's identity, templates and signature, and its branch is all that is pushed", async () => {
  const { branch, show, refs } = await deliver("signed", release.signingKey);
  assert.match(branch, /^agents\/add-a-greeting-\w{8}$/);
  assert.equal(refs, `refs/heads/${branch}\nrefs/heads/main\n`);
  assert.equal(await show("%an <%ae>, %cn <%ce>"), "Naqsha <naqsha@example.com>, Naqsha <naqsha@example.com>");
  assert.equal(await show("%G? %GS"), "G naqsha@example.com");
  assert.match(await show("%B"), /^Add a greeting\n\nIt greets\.\n\nWritten by an agent\.\n/);
});

test("a file over the chart's limit is withheld", async () => {
  const { git, repo_ids } = await addRepo("large");
  release.outside.script = ({ prompt, results }) => [
    prompt.includes("Fill it") && results.length === 0 ? call("bash", { command: "truncate -s 51MB big" }) : "Done.",
  ];
  const { outcome, error } = await workspace.ended(await dispatch("Fill it", { repo_ids }));
  assert.equal(outcome, "withheld", error);
  assert.match(error, /big: .* 50 MB/);
  assert.equal(await git("branch", "--format=%(refname:short)"), "main\n");
});

test("a workspace's token opens the git host to that workspace alone", async () => {
  assert.equal((await addRepo("private")).warning, undefined);
  const other = await newWorkspace(release.gateways, ADMIN_TOKEN);
  const { warning } = await other.call("repo.add", { name: "private", url: `${release.outside.url}/git/private` });
  assert.match(warning, /could not use it/);
});

test("a secret is stored under the planners' key, and reaches a command, whose output hides it", async () => {
  const value = "dummy-value-of-a-secret";
  await workspace.call("secret.set", { name: "API_KEY", value });
  const { repo_ids } = await addRepo("billing");
  await workspace.call("repo.update", { repo_id: repo_ids[0], command_secrets: ["API_KEY"] });
  let output;
  release.outside.script = ({ results }) => {
    [output] = results;
    return [output ? "Done." : call("bash", { command: 'echo "$API_KEY has ${#API_KEY} characters"' })];
  };
  assert.equal((await workspace.ended(await dispatch("Print it", { repo_ids }))).outcome, "done");
  assert.ok(output.includes(`has ${value.length} characters`) && !output.includes(value), output);
});

test("an agent's fact goes through Qdrant, a person's answer wakes it, and a stop reaches it", async () => {
  const fact = { domain: "billing", topic: "refunds", content: "Refunds are paid within five days" };
  const questions = [{ question: "Which currency?", allow_free_text: true }];
  const held = gate();
  const turns = [[call("propose_fact", fact)], [call("ask_user", { questions })], [held]];
  release.outside.script = ({ results }) => turns[results.length];
  const space = await workspace.call("space.create", { agent_id: workspace.agent_id });
  const { run_id } = await workspace.call("space.send", { space_id: space.id, text: "Learn about refunds" });

  const request = await until(async () => (await workspace.call("approval.list", { kind: "question" })).items[0]);
  await workspace.call("approval.answer", { approval_id: request.id, answers: [{ text: "Rupees" }] });
  await until(async () => (await workspace.call("run.get", { run_id })).status === "running");
  await workspace.call("run.stop", { run_id });
  assert.equal((await workspace.ended(run_id)).status, "stopped");
  held.open();

  await until(async () => {
    const { state, pending } = await workspace.call("memory.status");
    const found = await workspace.call("memory.recall", { query: "dnufer yap", mode: "semantic" });
    return state === "ready" && pending === 0 && !found.notice && found.items[0].content === fact.content;
  });
});

test("a pipeline records a meeting, and MCP finds it, while the other streams are open", async () => {
  const config = { meetingId: "weekly", title: "Weekly", decisions: ["Invoices are numbered by year"] };
  const nodes = [{ key: "record", type: "meeting.addDecisions", config }];
  const pipeline_id = (await workspace.call("pipeline.save", { name: "Minutes", nodes })).id;
  const { id } = await workspace.call("pipeline.start", { pipeline_id });
  const pipeline = workspace.watch(release.gateways[0], `pipeline_runs/${id}/events`);
  const approvals = workspace.watch(release.gateways[1], "approvals/events?after=0");
  await until(() => pipeline.text.includes("fact_ids") && approvals.text.includes("Which currency?"));
  for (const stream of [pipeline, approvals]) stream.close();

  const params = { name: "search_memory", arguments: { query: "invoices" } };
  const { result } = await workspace.call("mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params });
  assert.match(result.content[0].text, /numbered by year/);
});

test("a sign-in starts at the issuer, and traces reach the collector from every service", async () => {
  const response = await fetch(`${release.gateways[0]}/api/v1/oidc/start`, { redirect: "manual" });
  const { href, searchParams } = new URL(response.headers.get("location"));
  assert.ok(href.startsWith(`${release.outside.url}/oidc/authorize?`), href);
  assert.deepEqual(
    ["client_id", "redirect_uri", "scope"].map((it) => searchParams.get(it)),
    ["naqsha", "https://naqsha.example.com/api/v1/oidc/callback", "openid profile groups"],
  );
  await until(() => [...SERVICES, "runner"].every((it) => release.outside.spans.includes(`naqsha-${it}`)));
});

test("every query of the dashboard has data, and the alerts name only metrics and labels that exist", async () => {
  const { chart, pods, gateways } = release;
  const query = await startPrometheus(chart.get("ServiceMonitor", "naqsha"), pods);
  await until(async () => (await query('up{job="naqsha"} == 1')).length === pods.length);

  const { panels } = JSON.parse(chart.get("ConfigMap", "naqsha-dashboard").data["naqsha.json"]);
  const queries = panels.flatMap((it) => it.targets ?? []);
  await until(async () => {
    for (const { expr, legendFormat } of queries) {
      const [series] = await query(expr.replaceAll("$namespace", "agents").replaceAll("$__rate_interval", "1m"));
      assert.ok(series, `nothing for ${expr}`);
      for (const label of legendFormat.match(/(?<=\{\{)\w+/g) ?? [])
        assert.ok(series.metric[label], `${label} in ${expr}`);
    }
    return true;
  });

  const { schemas } = (await (await fetch(`${gateways[0]}/api/v1/openapi.json`)).json()).components;
  for (const { expr } of chart.get("PrometheusRule", "naqsha").spec.groups[0].rules) {
    for (const [, name, matchers] of expr.matchAll(/(\w+)\{(.*?)\}/g)) {
      const [series] = await query(`${name}{job="naqsha",namespace="agents"}`);
      assert.ok(series, `nothing for ${name}`);
      const labels = [...matchers.match(/\w+(?=!?=)/g), ...(/by \((.*?)\)/.exec(expr)?.[1].split(", ") ?? [])];
      for (const label of labels) assert.ok(series.metric[label], `${name} has no ${label}`);
    }
    for (const outcome of expr.match(/(?<=runs_ended_total\{[^}]*outcome=~?")[^"]+/g)?.flatMap((it) => it.split("|")) ??
      []) {
      assert.ok(JSON.stringify(schemas.Outcome).includes(`"${outcome}"`), `no run ends as ${outcome}`);
    }
  }
  // The Ingress would make them public.
  assert.doesNotMatch(await (await fetch(`${gateways[0]}/metrics`)).text(), /naqsha_http_responses/);
});

test("a new key in the model's Secret is used with no restart", async () => {
  release.outside.script = () => ["Done."];
  KEYS.model = release.store["naqsha-model"]["api-key"] = "dummy-second-model-key";
  for (const pod of release.pods) pod.syncVolumes();
  const { outcome, error } = await workspace.ended(await dispatch("Use the new key"));
  assert.equal(outcome, "done", error);
});

test("on SIGTERM a runner stops being ready, stays alive, and finishes its run", async () => {
  const [asked, held] = [gate(), gate()];
  release.outside.script = () => (asked.open(), [held, "Done."]);
  const { repo_ids } = await addRepo("slow", "jvm");
  assert.equal(await jvmRunners[0].stop(), 0);
  const runner = jvmRunners[1];
  const run_id = await dispatch("Take your time", { repo_ids });
  await asked.opened;

  runner.kill();
  await runner.until(async () => !(await runner.isReady()));
  assert.ok(await runner.isAlive());
  held.open();
  assert.equal(await runner.ended, 0);
  assert.equal((await workspace.call("run.get", { run_id })).outcome, "done");
});

const signingWith = (text) => ({ ...release.store, "naqsha-signing": { "signing-key": text } });

test("an OpenPGP key signs as well", async () => {
  const key = await newOpenPgpKey("naqsha@example.com");
  // The pool has had no other runner since the last test.
  const runner = startPod(release.chart.pod("runner-jvm"), signingWith(key.text));
  await runner.ready();
  const { show } = await deliver("openpgp", key, "jvm");
  assert.equal(await show("%G? %GS"), "G naqsha@example.com");
  assert.equal(await runner.stop(), 0);
});

test("a runner whose key cannot sign does not start", async () => {
  const runner = startPod(release.chart.pod("runner-jvm"), signingWith("not a key"));
  assert.equal(await runner.ended, 1);
  assert.match(runner.stderr, /NAQSHA_GIT_SIGNING_KEY/);
});

test("with a catalogue, the planner knows the prices, and a runner finds each key beside it", async () => {
  const entry = { protocol: "openai", url: `${release.outside.url}/model/v1`, key_file: "ours" };
  const models = {
    small: { ...entry, context_tokens: 1_000_000, price: { input: 0.5, output: 5 } },
    large: { ...entry, fallback: "small" },
  };
  const chart = await render(EXAMPLE, {
    ...release.values,
    model: { catalogue: { default: "small", models }, keysSecret: "model-keys" },
  });
  const store = {
    ...release.store,
    "naqsha-models": chart.get("ConfigMap", "naqsha-models").data,
    "model-keys": { ours: KEYS.model },
  };
  for (const pod of release.pods.filter((it) => ["planner", "runner"].includes(it.component))) await pod.stop();
  const pods = ["planner", "runner-default"].map((name) => startPod(chart.pod(name), store));
  release.pods.push(...pods);
  await Promise.all(pods.map((pod) => pod.ready()));

  release.outside.script = () => ["Done."];
  await workspace.call("agent.create", { name: "Architect", model: "large" });
  const { outcome, error, model, cost_usd } = await workspace.ended(await dispatch("Use the catalogue"));
  assert.deepEqual([outcome, model, cost_usd], ["done", "small", 0.001], error);
});

test("so far no service was refused by NATS or Postgres, and every line of their logs is JSON", () => {
  assert.deepEqual(release.nats.stderr.match(/.*Violation.*/g), null);
  assert.deepEqual(release.postgres.server.stderr.match(/.*(permission denied|must be owner).*/g), null);
  const lines = release.pods.flatMap((pod) => pod.stderr.split("\n")).filter(Boolean);
  assert.notEqual(lines.length, 0);
  for (const line of lines) assert.ok(JSON.parse(line).level, line);
});

const FORBIDDEN = {
  runner: {
    publish: `api.plan.approve svc.planner.settled svc.memory.tool_as svc.gateway.audit log.live.x stop.x queue.default
      inbox.gateway.x inbox.runner.x $JS.API.STREAM.DELETE.NAQSHA_RUNS $JS.API.CONSUMER.DELETE.NAQSHA_RUNS.default
      run.claim.jvm run.finish.jvm $JS.API.CONSUMER.MSG.NEXT.NAQSHA_RUNS.jvm`,
    subscribe: `> api.> api.token.create run.claim.* run.live.* log.live.* inbox.gateway.> inbox.planner.> svc.memory.*
      inbox.runner.> inbox.runner.jvm.> runner.jvm.paths`,
  },
  "runner-jvm": {
    publish: "run.claim.default run.presence.default $JS.API.CONSUMER.MSG.NEXT.NAQSHA_RUNS.default",
    subscribe: "inbox.runner.default.> runner.default.remote runner.*.remote",
  },
  gateway: { publish: "run.claim svc.planner.settled log.live.x", subscribe: "api.plan.approve inbox.runner.>" },
  planner: { publish: "api.token.create svc.memory.tool_as", subscribe: "api.token.create inbox.gateway.>" },
  approvals: { publish: "api.plan.approve run.claim", subscribe: "api.token.create inbox.gateway.>" },
  memory: { publish: "api.plan.approve svc.planner.decide_plan", subscribe: "api.token.create inbox.gateway.>" },
};
for (const [user, forbidden] of Object.entries(FORBIDDEN)) {
  test(`NATS refuses the ${user}'s user the subjects of others`, async (t) => {
    const tls = { ca: release.ca.root };
    const nats = await connect({ servers: release.natsAddress, user, pass: NATS_PASSWORDS[user], tls });
    t.after(() => nats.close());
    const statuses = nats.status()[Symbol.asyncIterator]();
    for (const [action, subjects] of Object.entries(forbidden)) {
      for (const subject of subjects.split(/\s+/)) {
        nats[action](subject);
        // Refusals come in order, so if that was allowed, the next is this one's.
        nats.publish("nobody.may");
        assert.equal((await statuses.next()).value.permissionContext.subject, subject);
        await statuses.next();
      }
    }
  });
}

test("a service's role cannot read another's schema, or unguard the audit log", async () => {
  const { psql, urls } = release.postgres;
  await assert.rejects(psql(urls.planner, "SELECT * FROM gateway.audit"), /permission denied for schema gateway/);
  await assert.rejects(psql(urls.gateway, "DROP TRIGGER append_only ON gateway.audit"), /must be owner/);
});

test("without the private CA, a pod refuses the database", async () => {
  const pod = release.migrate({ ...release.store, "private-ca": { "ca.crt": "" } });
  assert.equal(await pod.ended, 1);
  assert.match(pod.stderr, /certificate/);
});

test("every setting that the chart renders is one that naqsha has", async () => {
  const known = (await run(naqsha(), ["serve", "--help"])).match(/NAQSHA_\w+/g);
  const rendered = release.chart.all("Deployment").flatMap((it) => it.spec.template.spec.containers[0].env);
  const unknown = rendered.map((it) => it.name).filter((it) => it.startsWith("NAQSHA_") && !known.includes(it));
  // This one only goes into the URL.
  assert.deepEqual([...new Set(unknown)], ["NAQSHA_NATS_PASSWORD"]);
});
