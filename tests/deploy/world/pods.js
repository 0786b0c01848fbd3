/**
 * Runs a pod's container as a process, with its arguments and variables. A folder stands for each volume, and a
 * loopback address of its own for the pod's network, so that it listens on the ports that the chart names.
 */

import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { file, folder, naqsha, start } from "./process.js";

const NETWORK = `127.${randomInt(1, 255)}.${randomInt(1, 255)}`;
let pods = 0;

/** `store` has the keys and values of each Secret and ConfigMap, by its name. */
export function startPod(spec, store) {
  const [container] = spec.containers;
  const address = `${NETWORK}.${++pods}`;
  const root = `pods/${address}`;
  const volume = (name) => spec.volumes.find((it) => it.name === name);
  const syncVolumes = () => {
    for (const it of container.volumeMounts) mount(volume(it.name), root + it.mountPath, store);
  };
  syncVolumes();
  const onThisMachine = (value) =>
    container.volumeMounts.some((it) => value.startsWith(it.mountPath))
      ? folder(root) + value
      : value.replace(/^0\.0\.0\.0:/, `${address}:`);
  const env = Object.entries(variables(container, store)).map(([name, value]) => [name, onThisMachine(value)]);

  const pod = start(naqsha(), container.args, {
    // The sandbox's form for a pod would empty this machine's /tmp. The system tests give it one of its own.
    env: { TMPDIR: onThisMachine("/tmp"), ...Object.fromEntries(env), NAQSHA_SANDBOX: "kernel" },
  });
  const host = (port) => `${address}:${container.ports.find((it) => it.name === port).containerPort}`;
  const passes = async ({ httpGet }) => (await fetch(`http://${host(httpGet.port)}${httpGet.path}`)).ok;
  const probes = [container.startupProbe, container.livenessProbe, container.readinessProbe];
  return Object.assign(pod, {
    component: container.name,
    host,
    /** Writes what `store` holds now, as the kubelet does from time to time. */
    syncVolumes,
    isAlive: () => passes(container.livenessProbe),
    isReady: () => passes(container.readinessProbe),
    ready: () => pod.until(async () => (await Promise.all(probes.map(passes))).every(Boolean)),
  });
}

/** As the kubelet does it: `$(NAME)` is replaced only if NAME came earlier. */
export function variables(container, store) {
  const env = {};
  for (const { name, value, valueFrom } of container.env) {
    const secret = valueFrom?.secretKeyRef;
    env[name] = secret ? store[secret.name]?.[secret.key] : value.replace(/\$\((\w+)\)/g, (all, it) => env[it] ?? all);
    assert.ok(env[name], `${name} names a secret that is not there`);
  }
  return env;
}

function mount({ configMap, secret, projected }, path, store) {
  folder(path);
  for (const source of projected?.sources ?? []) mount(source, path, store);
  const data = store[configMap?.name ?? secret?.secretName ?? secret?.name] ?? {};
  const items = (configMap ?? secret)?.items ?? Object.keys(data).map((key) => ({ key, path: key }));
  for (const item of items) file(`${path}/${item.path}`, data[item.key]);
}
