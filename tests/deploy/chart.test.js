/** What the chart renders, and what it refuses. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ScaledObject } from "@kubernetes-models/keda/keda.sh/v1alpha1/ScaledObject";
import { PrometheusRule } from "@kubernetes-models/prometheus-operator/monitoring.coreos.com/v1/PrometheusRule";
import { ServiceMonitor } from "@kubernetes-models/prometheus-operator/monitoring.coreos.com/v1/ServiceMonitor";
import { CHART, EXAMPLE, render, TRIAL } from "./world/chart.js";
import { variables } from "./world/pods.js";
import { file, ROOT, run } from "./world/process.js";

const example = await render(EXAMPLE);
const workloads = (chart) => ["Deployment", "Job", "StatefulSet"].flatMap(chart.all);
const selects = (selector, labels) => Object.entries(selector).every(([name, value]) => labels[name] === value);
const ports = (rules) => [...new Set(rules.flatMap((rule) => rule.ports.map((it) => it.port)))].sort((a, b) => a - b);

test("helm lint passes", async () => {
  for (const values of [EXAMPLE, TRIAL]) {
    assert.match(await run("helm", ["lint", "--strict", CHART, "-f", values]), / 0 chart\(s\) failed/);
  }
});

test("the chart's version of the app is the workspace's", () => {
  const version = /^version = "(.+)"/m.exec(readFileSync(join(ROOT, "Cargo.toml"), "utf8"))[1];
  assert.equal(example.get("Job", "naqsha-migrate").metadata.labels["app.kubernetes.io/version"], version);
});

test("each pod gets only its own secrets, and a runner none of the database's", () => {
  const secrets = ({ spec }) => {
    const { containers, volumes } = spec.template.spec;
    const keys = containers[0].env.flatMap((it) => it.valueFrom?.secretKeyRef ?? []);
    return [
      ...keys.map((it) => `${it.name}/${it.key}`),
      ...volumes.flatMap(({ name, secret }) =>
        name === "database" ? `${secret.secretName}/${secret.items[0].key}` : (secret?.secretName ?? []),
      ),
      ...volumes.flatMap((it) => it.projected?.sources ?? []).flatMap((it) => it.secret?.name ?? []),
    ].sort();
  };
  const runner = (user) => ["naqsha-git", "naqsha-model", `naqsha-nats/${user}`, "naqsha-signing"];
  assert.deepEqual(Object.fromEntries(workloads(example).map((it) => [it.metadata.name, secrets(it)])), {
    "naqsha-migrate": ["naqsha-postgres/migrate"],
    "naqsha-gateway": [
      "naqsha-admin/admin-token",
      "naqsha-nats/gateway",
      "naqsha-oidc/client-secret",
      "naqsha-postgres/gateway",
    ],
    "naqsha-planner": ["naqsha-nats/planner", "naqsha-postgres/planner", "naqsha-secret-key/secret-key"],
    "naqsha-approvals": ["naqsha-nats/approvals", "naqsha-postgres/approvals"],
    "naqsha-memory": ["naqsha-nats/memory", "naqsha-postgres/memory", "naqsha-qdrant/api-key"],
    "naqsha-runner-default": runner("runner"),
    "naqsha-runner-jvm": runner("runner-jvm"),
  });
  assert.deepEqual(example.all("Secret"), []);
});

test("every pod is under exactly one network policy, and every service under one disruption budget", async () => {
  for (const chart of [example, await render(TRIAL)]) {
    for (const { kind, metadata, spec } of workloads(chart)) {
      const { labels } = spec.template.metadata;
      const count = (kind, field) => chart.all(kind).filter((it) => selects(it.spec[field].matchLabels, labels)).length;
      assert.equal(count("NetworkPolicy", "podSelector"), 1, metadata.name);
      assert.equal(count("PodDisruptionBudget", "selector"), kind === "Deployment" ? 1 : 0, metadata.name);
    }
  }
});

test("the example leaves the planner no rule for port 443 of every address", () => {
  const { egress } = example.all("NetworkPolicy").find(({ metadata }) => metadata.name === "naqsha-planner").spec;
  const open = egress.filter((rule) => !rule.to && rule.ports.some(({ port }) => port === 443));
  assert.deepEqual(open, []);
});

test("a policy opens only the ports that its pods use", () => {
  const open = example
    .all("NetworkPolicy")
    .map(({ metadata, spec }) => [metadata.name, `in ${ports(spec.ingress)} out ${ports(spec.egress)}`]);
  assert.deepEqual(Object.fromEntries(open), {
    "naqsha-migrate": "in  out 53,5353,5432",
    "naqsha-gateway": "in 8470,9470 out 53,443,4222,4318,5353,5432",
    "naqsha-planner": "in 9470 out 53,443,4222,4318,5353,5432",
    "naqsha-approvals": "in 9470 out 53,4222,4318,5353,5432",
    "naqsha-memory": "in 9470 out 53,443,4222,4318,5353,5432,6334",
    "naqsha-runner-default": "in 9470 out 22,53,443,4222,4318,5353",
    "naqsha-runner-jvm": "in 9470 out 22,53,443,4222,4318,5353",
  });
});

test("the rules for forges, notifications and MCP servers are the planner's alone", async () => {
  for (const destination of ["forge", "notifications", "mcpServers"]) {
    const chart = await render(EXAMPLE, {
      networkPolicy: { egress: { [destination]: [{ ports: [{ port: 8443 }] }] } },
    });
    const opened = chart.all("NetworkPolicy").filter(({ spec }) => ports(spec.egress).includes(8443));
    assert.deepEqual(
      opened.map((it) => it.metadata.name),
      ["naqsha-planner"],
    );
  }
});

test("by default notifications go out on port 443, and an empty list closes it", async () => {
  const open = async (egress) => {
    const chart = await render(TRIAL, { networkPolicy: { egress } });
    return ports(chart.get("NetworkPolicy", "naqsha-planner").spec.egress);
  };
  assert.deepEqual(await open({ forge: [], mcpServers: [] }), [53, 443, 4222, 5353, 5432]);
  assert.deepEqual(await open({ forge: [], mcpServers: [], notifications: [] }), [53, 4222, 5353, 5432]);
});

test("an empty list of peers lets nobody in", async () => {
  const chart = await render(EXAMPLE, { networkPolicy: { apiFrom: [], metricsFrom: [] } });
  assert.deepEqual(chart.get("NetworkPolicy", "naqsha-gateway").spec.ingress, []);
});

test("a pool overrides the runners' values, even with a zero, and keeps the rest", async () => {
  const digest = `sha256:${"0".repeat(64)}`;
  const chart = await render(EXAMPLE, {
    image: { digest },
    pods: { env: { TZ: "UTC", NAQSHA_RUN_SECONDS: 60 } },
    pools: { jvm: { drainSeconds: 0, env: { NAQSHA_RUN_SECONDS: 2_000_000 } } },
  });
  const describe = (pool) => {
    const { containers, terminationGracePeriodSeconds: grace } = chart.pod(`runner-${pool}`);
    const env = Object.fromEntries(containers[0].env.map((it) => [it.name, it.value]));
    const { minReplicaCount, triggers } = chart.get("ScaledObject", `naqsha-runner-${pool}`).spec;
    return [
      containers[0].image,
      `${env.NAQSHA_RUNNER_SLOTS} slots, a runner for ${triggers[0].metadata.lagThreshold} runs, from ${minReplicaCount}`,
      `drain ${env.NAQSHA_DRAIN_SECONDS}, grace ${grace}, run ${env.NAQSHA_RUN_SECONDS}, ${env.TZ}`,
    ];
  };
  assert.deepEqual(describe("default"), [
    `registry.example.com/naqsha@${digest}`,
    "3 slots, a runner for 3 runs, from 1",
    "drain 300, grace 330, run 60, UTC",
  ]);
  assert.deepEqual(describe("jvm"), [
    "registry.example.com/naqsha-jvm:21",
    "2 slots, a runner for 2 runs, from 0",
    "drain 0, grace 30, run 2000000, UTC",
  ]);
});

const setting = (chart, pod, name) => chart.pod(pod).containers[0].env.find((it) => it.name === name);

test("the key for secrets can be left out", async () => {
  const chart = await render(EXAMPLE, { secretKey: { name: "" } });
  assert.equal(setting(chart, "planner", "NAQSHA_SECRET_KEY"), undefined);
});

const deliverySettings = (chart, pod) =>
  Object.fromEntries(
    chart.pod(pod).containers[0].env.flatMap((it) => (/_(GIT|BUNDLE)_/.test(it.name) ? [[it.name, it.value]] : [])),
  );

test("runners are told how to deliver, and the planner how much to keep", () => {
  assert.deepEqual(deliverySettings(example, "runner-jvm"), {
    NAQSHA_GIT_BRANCH_TEMPLATE: "agents/{slug}-{short_id}",
    NAQSHA_GIT_CONFIG_DIR: "/etc/naqsha/git",
    NAQSHA_GIT_EMAIL: "naqsha@example.com",
    NAQSHA_GIT_MAX_FILE_MB: "50",
    NAQSHA_GIT_MESSAGE_TEMPLATE: "{title}\n\n{summary}\n\nWritten by an agent.",
    NAQSHA_GIT_NAME: "Naqsha",
    NAQSHA_GIT_SIGNING_KEY: "/etc/naqsha/signing/key",
  });
  assert.deepEqual(deliverySettings(example, "planner"), { NAQSHA_BUNDLE_QUOTA_MB: "20000" });
  assert.deepEqual(deliverySettings(example, "gateway"), {});
});

test("by default no setting of delivery is given, and runners may use SSH", async () => {
  const trial = await render(TRIAL);
  for (const pod of ["runner-default", "planner"]) assert.deepEqual(deliverySettings(trial, pod), {});
  assert.deepEqual(ports(trial.get("NetworkPolicy", "naqsha-runner-default").spec.egress), [22, 53, 443, 4222, 5353]);
});

test("the planner and the runners have their own private hosts, and a pool's list replaces the runners'", async () => {
  const chart = await render(EXAMPLE, {
    runners: { outboundAllow: ["https://npm.example.com/", "http://cache.example.com:8081"] },
    pools: { closed: { outboundAllow: [] } },
  });
  const allowed = (pod) => setting(chart, pod, "NAQSHA_OUTBOUND_ALLOW")?.value;
  assert.deepEqual(["runner-default", "runner-jvm", "runner-closed", "planner", "gateway"].map(allowed), [
    "https://npm.example.com/,http://cache.example.com:8081",
    "https://mirror.example.com",
    undefined,
    "https://hooks.example.com",
    undefined,
  ]);
});

test("by default the planner may reach no private host, and `env` overrides its list", async () => {
  const allowed = (chart) => setting(chart, "planner", "NAQSHA_OUTBOUND_ALLOW")?.value;
  assert.equal(allowed(await render(TRIAL)), undefined);
  const env = { NAQSHA_OUTBOUND_ALLOW: "https://forge.example.com" };
  assert.equal(allowed(await render(EXAMPLE, { planner: { env } })), "https://forge.example.com");
});

test("a platform that chooses the user id can have the chart's left out", async () => {
  const chart = await render(EXAMPLE, {
    pods: { securityContext: { runAsUser: null, runAsGroup: null, fsGroup: null } },
  });
  assert.deepEqual(Object.keys(chart.pod("gateway").securityContext), ["runAsNonRoot", "seccompProfile"]);
});

test("the custom resources fit the schemas of KEDA and the Prometheus operator", () => {
  for (const [kind, Model] of Object.entries({ ScaledObject, ServiceMonitor, PrometheusRule })) {
    assert.notEqual(example.all(kind).length, 0);
    for (const object of example.all(kind)) new Model(object).validate();
  }
});

test("the trial's secret has every key that its pods name, and NATS accepts its configuration", async () => {
  const trial = await render(TRIAL);
  const generated = Object.entries(trial.get("Secret", "naqsha-trial").data).map(([key, it]) => [key, atob(it)]);
  const store = { "naqsha-trial": Object.fromEntries(generated), "naqsha-model": { "api-key": "dummy" } };
  const envs = workloads(trial).map((it) => [it.metadata.name, variables(it.spec.template.spec.containers[0], store)]);
  assert.ok(Object.fromEntries(envs)["naqsha-planner"].NAQSHA_SECRET_KEY.length >= 32);
  const files = Object.entries(trial.get("ConfigMap", "naqsha-nats").data).map(([name, text]) => file(name, text));
  const config = files.find((path) => path.endsWith("nats-server.conf"));
  await run("nats-server", ["-t", "--config", config], { env: Object.fromEntries(envs)["naqsha-trial-nats"] });
});

test("every subject between services is given to some NATS user", () => {
  const sources = ["crates", "services"].flatMap((it) =>
    readdirSync(join(ROOT, it), { recursive: true }).map((name) => join(ROOT, it, name)),
  );
  const subjects = sources
    .filter((it) => it.endsWith(".rs"))
    .flatMap((it) => readFileSync(it, "utf8").match(/"svc\.\w+\.\w+"/g) ?? []);
  const account = example.get("ConfigMap", "naqsha-nats").data["nats-account.conf"];
  assert.notEqual(subjects.length, 0);
  assert.deepEqual(
    subjects.filter((it) => !account.includes(it)),
    [],
  );
});

const MISTAKES = [
  ["a misspelt key", { gateway: { replica: 3 } }, /replica/],
  ["a runner's setting on a service", { planner: { slots: 3 } }, /slots/],
  ["no slots", { runners: { slots: 0 } }, /slots/],
  ["a pool whose name cannot be a subject", { pools: { "a.b": {} } }, /a\.b/],
  ["a password in a URL", { nats: { url: "tls://user:password@nats:4222" } }, /nats.url/],
  [
    "the database's URL for a runner",
    { runners: { env: { NAQSHA_DATABASE_URL: "postgres://db" } } },
    /NAQSHA_DATABASE_URL/,
  ],
  [
    "the key for secrets in every pod",
    { pods: { secretEnv: { NAQSHA_SECRET_KEY: { name: "keys", key: "key" } } } },
    /NAQSHA_SECRET_KEY/,
  ],
  ["the key for secrets as a value", { secretKey: "dummy-secret-key-of-32-characters" }, /secretKey/],
  ["a private host that is not a URL", { runners: { outboundAllow: ["mirror.example.com"] } }, /outboundAllow/],
  ["a password in a private host", { planner: { outboundAllow: ["https://a:b@example.com"] } }, /outboundAllow/],
  ["private hosts for the gateway", { gateway: { outboundAllow: ["https://mirror.example.com"] } }, /outboundAllow/],
  ["private hosts for every pod", { pods: { outboundAllow: ["https://mirror.example.com"] } }, /outboundAllow/],
  ["a signing key as a value", { git: { signingKey: "dummy-key" } }, /signingKey/],
  ["an address in git's name", { git: { name: "Naqsha <naqsha@example.com>" } }, /git.name/],
  ["one branch for all work", { git: { branchTemplate: "agents" } }, /branchTemplate/],
  ["no room for any file", { git: { maxFileMb: 0 } }, /maxFileMb/],
  ["NATS in plain text", { nats: { url: "nats://nats:4222" } }, /nats.url is in plain text/],
  ["Qdrant in plain text", { qdrant: { url: "http://qdrant:6334" } }, /qdrant.url is in plain text/],
  ["KEDA with nothing to read", { keda: { natsMonitor: "" } }, /set keda.natsMonitor/],
  ["a pool that cannot scale", { pools: { jvm: { minReplicas: 30 } } }, /jvm has more minReplicas/],
  ["a server with no admin", { adminToken: { name: "" }, oidc: { adminGroups: [] } }, /nobody could create/],
];
for (const [mistake, values, message] of MISTAKES) {
  test(`it refuses ${mistake}`, () => assert.rejects(render(EXAMPLE, values), message));
}
