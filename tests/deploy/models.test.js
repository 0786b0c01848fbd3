/** How the chart gives models, their keys and a cloud's identity to pods. It is only rendered: nothing here runs. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import { EXAMPLE, render } from "./world/chart.js";

const catalogue = {
  default: "sonnet",
  models: {
    sonnet: { protocol: "anthropic", key_file: "anthropic", price: { input: 3, output: 15 }, fallback: "local" },
    local: { protocol: "openai", url: "https://llm.example.com/v1", context_tokens: 1_000_000, effort: "none" },
  },
};
const withCatalogue = (more = {}) => ({ model: { catalogue, keysSecret: "model-keys", ...more } });
const withModel = (entry) => ({ model: { catalogue: { models: { only: { protocol: "openai", ...entry } } } } });

function settings(chart, pod) {
  const env = chart.pod(pod).containers[0].env.filter((it) => it.name.startsWith("NAQSHA_MODEL"));
  return Object.fromEntries(env.map((it) => [it.name, it.value ?? it.valueFrom.secretKeyRef]));
}
const files = (chart, pod) => chart.pod(pod).volumes.find((it) => it.name === "model-files")?.projected.sources;
const template = (chart, pod) => chart.get("Deployment", `naqsha-${pod}`).spec.template;

test("one model's key is a file that only runners mount, and with no subPath", async () => {
  const chart = await render(EXAMPLE, {
    model: { provider: "openai_responses", effort: "high", apiKey: { key: "k" } },
  });
  assert.deepEqual(settings(chart, "runner-default"), {
    NAQSHA_MODEL_API_KEY_FILE: "/etc/naqsha/models/api-key",
    NAQSHA_MODEL_EFFORT: "high",
    NAQSHA_MODEL_PROVIDER: "openai_responses",
  });
  assert.deepEqual(files(chart, "runner-default"), [
    { secret: { name: "naqsha-model", items: [{ key: "k", path: "api-key" }] } },
  ]);
  assert.deepEqual(
    chart.pod("runner-default").containers[0].volumeMounts.find((it) => it.name === "model-files"),
    { name: "model-files", mountPath: "/etc/naqsha/models", readOnly: true },
  );
  // The provider decides the default model, on which the planner must agree.
  assert.deepEqual(settings(chart, "planner"), { NAQSHA_MODEL_PROVIDER: "openai_responses" });
  assert.equal(files(chart, "planner"), undefined);
  assert.equal(chart.get("ConfigMap", "naqsha-models"), undefined);
});

test("a pool with a key of its own in a variable keeps it, and an own server keeps its default model", async () => {
  const own = { name: "jvm-model", key: "key" };
  const chart = await render(EXAMPLE, {
    model: { provider: "openai", url: "https://llm.example.com/v1" },
    pools: { jvm: { secretEnv: { NAQSHA_MODEL_API_KEY: own } } },
  });
  assert.deepEqual(settings(chart, "runner-jvm"), {
    NAQSHA_MODEL: "claude-sonnet-5",
    NAQSHA_MODEL_API_KEY: own,
    NAQSHA_MODEL_PROVIDER: "openai",
    NAQSHA_MODEL_URL: "https://llm.example.com/v1",
  });
  assert.equal(files(chart, "runner-jvm"), undefined);
});

test("planners and runners get the catalogue, and only runners its keys", async () => {
  const chart = await render(EXAMPLE, withCatalogue());
  assert.deepEqual(parse(chart.get("ConfigMap", "naqsha-models").data["models.yaml"]), catalogue);
  for (const pod of ["planner", "runner-jvm"]) {
    assert.deepEqual(settings(chart, pod), { NAQSHA_MODELS_FILE: "/etc/naqsha/models/models.yaml" });
  }
  const list = { configMap: { name: "naqsha-models" } };
  assert.deepEqual(
    ["runner-jvm", "planner", "gateway"].map((pod) => files(chart, pod)),
    [[list, { secret: { name: "model-keys" } }], [list], undefined],
  );
});

test("a new catalogue replaces the planners and the runners, and no other pod", async () => {
  const before = await render(EXAMPLE, withCatalogue());
  const after = await render(EXAMPLE, withCatalogue({ catalogue: { ...catalogue, default: "local" } }));
  const differs = (pod) => JSON.stringify(template(before, pod)) !== JSON.stringify(template(after, pod));
  const pods = ["gateway", "planner", "approvals", "memory", "runner-default", "runner-jvm"];
  assert.deepEqual(pods.filter(differs), ["planner", "runner-default", "runner-jvm"]);
});

test("what a workload identity needs goes to every pool, and to no service", async () => {
  const rule = { to: [{ ipBlock: { cidr: "192.0.2.1/32" } }], ports: [{ port: 988 }] };
  const chart = await render(EXAMPLE, {
    runners: {
      serviceAccountAnnotations: { "azure.workload.identity/client-id": "dummy" },
      labels: { "azure.workload.identity/use": "true" },
    },
    networkPolicy: { egress: { identity: [rule] } },
  });
  const identity = (pod) => [
    chart.get("ServiceAccount", chart.pod(pod).serviceAccountName).metadata.annotations,
    template(chart, pod).metadata.labels["azure.workload.identity/use"],
    chart.get("NetworkPolicy", `naqsha-${pod}`).spec.egress.find((it) => it.ports[0].port === 988),
  ];
  for (const pod of ["runner-default", "runner-jvm"]) {
    assert.deepEqual(identity(pod), [{ "azure.workload.identity/client-id": "dummy" }, "true", rule]);
  }
  assert.deepEqual(identity("planner"), [undefined, undefined, undefined]);
});

const MISTAKES = [
  ["a server's URL beside a catalogue", withCatalogue({ url: "https://llm.example.com" }), /model.url has no effect/],
  ["other names beside a catalogue", withCatalogue({ others: ["opus"] }), /model.others has no effect/],
  ["a default that the catalogue lacks", withCatalogue({ name: "opus" }), /default model opus/],
  ["several models and no default", withCatalogue({ catalogue: { models: catalogue.models } }), /needs a `default`/],
  ["a catalogue with no models", { model: { catalogue: { default: "opus" } } }, /has no `models`/],
  ["a key's file with no Secret", withModel({ key_file: "ours" }), /set model.keysSecret/],
  ["keys with no catalogue", { model: { keysSecret: "model-keys" } }, /is for model.catalogue/],
  ["a key as a value", withModel({ api_key: "dummy" }), /api_key/],
  ["a key in the place of its variable", withModel({ key_variable: "sk-dummy" }), /key_variable/],
  ["an unknown protocol", withModel({ protocol: "gemini" }), /protocol/],
  ["an unknown fallback", withModel({ fallback: "opus" }), /fallback of only, opus/],
  ["a model in plain text", withModel({ url: "http://llm.example.com/v1" }), /model only is in plain text/],
];
for (const [mistake, values, message] of MISTAKES) {
  test(`it refuses ${mistake}`, () => assert.rejects(render(EXAMPLE, values), message));
}
