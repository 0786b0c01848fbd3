/** A real etcd, API server and controller manager. There is no node, so pods are admitted and never run. */

import { newCa } from "./ca.js";
import { file, folder, freePort, run, start } from "./process.js";

const TOKEN = "dummy-cluster-token";
const flags = (values) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

export async function startCluster() {
  const ca = await newCa();
  const [etcd, peer] = [`http://127.0.0.1:${await freePort()}`, `http://127.0.0.1:${await freePort()}`];
  const store = start(
    "etcd",
    flags({
      "data-dir": folder("etcd"),
      "listen-client-urls": etcd,
      "advertise-client-urls": etcd,
      "listen-peer-urls": peer,
      "initial-advertise-peer-urls": peer,
      "initial-cluster": `default=${peer}`,
    }),
  );
  await store.until(async () => (await fetch(`${etcd}/health`)).ok);

  const port = await freePort();
  const api = start(
    "kube-apiserver",
    flags({
      "etcd-servers": etcd,
      "bind-address": "127.0.0.1",
      "advertise-address": "127.0.0.1",
      "endpoint-reconciler-type": "none",
      "secure-port": port,
      "tls-cert-file": ca.paths.cert,
      "tls-private-key-file": ca.paths.key,
      "token-auth-file": file("tokens.csv", `${TOKEN},admin,1,system:masters\n`),
      "authorization-mode": "RBAC",
      "service-account-issuer": "test",
      "service-account-key-file": ca.paths.cert,
      "service-account-signing-key-file": ca.paths.key,
      "service-cluster-ip-range": "10.96.0.0/24",
    }),
    { killSignal: "SIGKILL" },
  );
  const config = {
    "current-context": "test",
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
    clusters: [
      { name: "test", cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": ca.paths.ca } },
    ],
    users: [{ name: "test", user: { token: TOKEN } }],
  };
  const env = { KUBECONFIG: file("kubeconfig", JSON.stringify(config), { mode: 0o600 }) };
  const kubectl = (args, object) => run("kubectl", args, { env, input: object && JSON.stringify(object) });
  await api.until(() => kubectl(["get", "--raw", "/readyz"]));

  const controllers = "deployment,replicaset,statefulset,job,serviceaccount";
  const settings = { kubeconfig: env.KUBECONFIG, controllers, "leader-elect": false, "secure-port": 0 };
  start("kube-controller-manager", flags(settings), { killSignal: "SIGKILL" });

  return {
    kubectl,
    helm: (args) => run("helm", args, { env }),
    shell: (script) => run("bash", ["-euc", script], { env }),
    create: (object) => kubectl(["create", "-f", "-"], object),
    list: async (namespace, kind) => JSON.parse(await kubectl(["get", kind, "-n", namespace, "-o", "json"])).items,
  };
}
