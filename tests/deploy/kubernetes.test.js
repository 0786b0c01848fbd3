/** `helm install` against a real API server, in namespaces that enforce the restricted profile. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { CHART, EXAMPLE, TRIAL } from "./world/chart.js";
import { startCluster } from "./world/cluster.js";
import { file, ROOT, stopAll, until } from "./world/process.js";

let cluster;

before(async () => {
  cluster = await startCluster();
  // These accept any content. chart.test.js checks the objects against their makers' schemas.
  await define("keda.sh", "v1alpha1", "ScaledObject");
  await define("monitoring.coreos.com", "v1", "ServiceMonitor");
  await define("monitoring.coreos.com", "v1", "PrometheusRule");
  await cluster.kubectl(["wait", "--for=condition=Established", "crd", "--all"]);
});
after(stopAll);

function define(group, version, kind) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return cluster.create({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema }],
    },
  });
}

async function install(namespace, ...args) {
  const labels = { "pod-security.kubernetes.io/enforce": "restricted" };
  await cluster.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: namespace, labels } });
  return cluster.helm(["install", "naqsha", CHART, "-n", namespace, ...args]);
}

const componentOf = (object) => object.metadata.labels["app.kubernetes.io/component"];
const components = async (namespace) => (await cluster.list(namespace, "pods")).map(componentOf).sort().join(" ");
const admitted = (namespace, expected) => until(async () => !assert.equal(await components(namespace), expected));

/** Does the kubelet's part: says how the migration's next pod has ended. */
async function endMigration(namespace, phase) {
  const isNext = (pod) => componentOf(pod) === "migrate" && pod.status.phase === "Pending";
  const { metadata } = await until(async () => (await cluster.list(namespace, "pods")).find(isNext));
  const patch = JSON.stringify({ status: { phase } });
  await cluster.kubectl(["patch", "pod", metadata.name, "-n", namespace, "--subresource=status", "-p", patch]);
  // No garbage collector runs here.
  await cluster.kubectl(["delete", "pod", metadata.name, "-n", namespace]);
}

test("the example installs after its migration, and every pod is admitted", async () => {
  const installing = install("agents", "-f", EXAMPLE);
  await Promise.race([installing, admitted("agents", "migrate")]);
  assert.deepEqual(await cluster.list("agents", "deployments"), []);
  assert.deepEqual((await cluster.list("agents", "networkpolicies")).map(componentOf), ["migrate"]);

  await endMigration("agents", "Succeeded");
  assert.match(await installing, /https:\/\/naqsha.example.com\/api\/v1\/oidc\/callback/);
  assert.match(await installing, /under Landlock.*Linux 6\.2.*docs\/sandbox\.md/s);
  await admitted("agents", "approvals approvals gateway gateway memory memory planner planner runner runner");
});

test("an upgrade changes nothing until it has migrated, and leaves KEDA's count of runners alone", async () => {
  await cluster.kubectl(["scale", "deployment/naqsha-runner-jvm", "--replicas=0", "-n", "agents"]);
  const deployments = () => cluster.list("agents", "deployments");
  const images = async () => new Set((await deployments()).map((it) => it.spec.template.spec.containers[0].image));
  const earlier = await images();

  const upgrading = cluster.helm(["upgrade", "naqsha", CHART, "-n", "agents", "-f", EXAMPLE, "--set=image.tag=next"]);
  await Promise.race([upgrading, until(async () => (await components("agents")).includes("migrate"))]);
  assert.deepEqual(await images(), earlier);
  await endMigration("agents", "Succeeded");
  await upgrading;

  assert.deepEqual([...(await images())], ["registry.example.com/naqsha:next", "registry.example.com/naqsha-jvm:21"]);
  assert.equal((await deployments()).find((it) => it.metadata.name === "naqsha-runner-jvm").spec.replicas, 0);
});

test("the manual's upgrade from 0.1.0 stops every pod, and brings back only the new release", async () => {
  const manual = readFileSync(join(ROOT, "docs/kubernetes.md"), "utf8");
  const section = /^## Upgrade\n(.*?)^## /ms.exec(manual)[1];
  const [stop, start] = [...section.matchAll(/```sh\n(.*?)```/gs)].map((it) => it[1]);
  const values = readFileSync(EXAMPLE, "utf8").replace(/tag: [^ ]+/g, "tag: later");
  const follow = (script) =>
    cluster.shell(
      script
        .replaceAll("-n naqsha", "-n agents")
        .replace("deploy/helm/naqsha", CHART)
        .replace("my-values.yaml", file("my-values.yaml", values))
        // With no node, no pod becomes ready.
        .replace(" --wait", ""),
    );
  const pauses = async () =>
    (await cluster.list("agents", "scaledobjects")).map(
      (it) => it.metadata.annotations["autoscaling.keda.sh/paused-replicas"],
    );

  await follow(stop);
  assert.equal(await components("agents"), "");
  assert.deepEqual(await pauses(), ["0", "0"]);

  const starting = follow(start);
  await Promise.race([starting, admitted("agents", "migrate")]);
  await endMigration("agents", "Succeeded");
  await starting;
  // Starting the runners is left to KEDA, which does not run here.
  await admitted("agents", "approvals approvals gateway gateway memory memory planner planner");
  const images = (await cluster.list("agents", "pods")).map((it) => it.spec.containers[0].image);
  assert.deepEqual([...new Set(images)], ["registry.example.com/naqsha:later"]);
  assert.deepEqual(await pauses(), [undefined, undefined]);
});

test("the trial's pods are admitted, and an upgrade keeps its passwords", async () => {
  await install("trial", "-f", TRIAL);
  await admitted("trial", "approvals gateway memory migrate nats planner postgres qdrant runner");

  const secret = () => cluster.kubectl(["get", "secret/naqsha-trial", "-n", "trial", "-o", "jsonpath={.data}"]);
  const generated = await secret();
  await cluster.helm(["upgrade", "naqsha", CHART, "-n", "trial", "-f", TRIAL, "--set=image.tag=next"]);
  assert.equal(await secret(), generated);
});

test("the manual's trial gives its runner a workspace's git token", async () => {
  const section = /^## Try it\n(.*?)^## /ms.exec(readFileSync(join(ROOT, "docs/kubernetes.md"), "utf8"))[1];
  const script = [...section.matchAll(/```sh\n(.*?)```/gs)].map((it) => it[1]).join("");
  await cluster.shell(
    "ANTHROPIC_API_KEY=dummy GITHUB_TOKEN=dummy WORKSPACE_ID=ws_1\n" +
      script
        .replace(/^(docker|kind) .*\n/gm, "")
        .replaceAll("deploy/helm/naqsha", CHART)
        .replace(" --wait", ""),
  );
  const runner = await until(async () =>
    (await cluster.list("naqsha", "pods")).find((it) => componentOf(it) === "runner"),
  );
  const { secretName } = runner.spec.volumes.find((it) => it.name === "git").secret;
  const { data } = (await cluster.list("naqsha", "secrets")).find((it) => it.metadata.name === secretName);
  assert.equal(atob(data["ws_1.credentials"]), "https://x-access-token:dummy@github.com");
});

test("the same check refuses a runner that runs as root", async () => {
  await install("rooted", "-f", TRIAL, "--set=runners.securityContext.runAsUser=0");
  await admitted("rooted", "approvals gateway memory migrate nats planner postgres qdrant");
  const refusal = await until(async () => {
    const sets = await cluster.list("rooted", "replicasets");
    return sets.find((it) => componentOf(it) === "runner").status.conditions[0].message;
  });
  assert.match(refusal, /violates PodSecurity "restricted:latest": runAsUser=0/);
});
