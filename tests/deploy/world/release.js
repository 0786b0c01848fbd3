/** The example's values, pointed at servers on loopback, and the secrets that those values name. */

import assert from "node:assert/strict";
import { newCa } from "./ca.js";
import { EXAMPLE, render } from "./chart.js";
import { KEYS, startOutside } from "./outside.js";
import { startPod } from "./pods.js";
import { freePort } from "./process.js";
import { newSshKey } from "./signing.js";
import { NATS_PASSWORDS, SERVICES, startNats, startPostgres, startQdrant } from "./servers.js";

export const ADMIN_TOKEN = "dummy-admin-token-of-32-characters";

/** Migrates, and starts each service's replicas. Runners are left at zero. */
export async function startRelease() {
  const ca = await newCa();
  const [outside, postgres] = [await startOutside(ca), await startPostgres(ca)];
  const qdrant = await startQdrant(ca, postgres);
  const address = { port: await freePort(), monitor: `127.0.0.1:${await freePort()}` };

  const values = {
    nats: { url: `tls://localhost:${address.port}` },
    keda: { natsMonitor: address.monitor },
    qdrant: { url: qdrant.url },
    embeddings: { url: `${outside.url}/embeddings/v1`, model: "letters", apiKey: { name: "naqsha-embeddings" } },
    model: { provider: "openai", url: `${outside.url}/model/v1`, name: "scripted" },
    git: { allow: [`${outside.url}/git/`] },
    oidc: { issuer: `${outside.url}/oidc` },
    otlp: { endpoint: `${outside.url}/otlp`, headers: { name: "naqsha-otlp" } },
  };
  const chart = await render(EXAMPLE, values);
  const signingKey = await newSshKey("naqsha@example.com");
  const store = {
    "private-ca": { "ca.crt": ca.root },
    "naqsha-admin": { "admin-token": ADMIN_TOKEN },
    "naqsha-secret-key": { "secret-key": "dummy-secret-key-of-32-characters,dummy-earlier-key-of-32-characters" },
    "naqsha-postgres": postgres.urls,
    "naqsha-nats": NATS_PASSWORDS,
    "naqsha-qdrant": { "api-key": qdrant.key },
    "naqsha-embeddings": { "api-key": KEYS.embeddings },
    "naqsha-model": { "api-key": KEYS.model },
    "naqsha-oidc": { "client-secret": "dummy-client-secret" },
    "naqsha-otlp": { headers: `Authorization=Bearer%20${KEYS.otlp}` },
    "naqsha-git": {},
    "naqsha-signing": { "signing-key": signingKey.text },
  };
  const nats = await startNats(ca, address, chart.get("ConfigMap", "naqsha-nats").data["nats-account.conf"]);

  const migrate = (secrets) => startPod(chart.get("Job", "naqsha-migrate").spec.template.spec, secrets);
  const migration = migrate(store);
  assert.equal(await migration.ended, 0, migration.stderr);

  const pods = [];
  async function scaleUp(name, replicas = chart.get("Deployment", `naqsha-${name}`).spec.replicas) {
    const started = Array.from({ length: replicas }, () => startPod(chart.pod(name), store));
    pods.push(...started);
    await Promise.all(started.map((pod) => pod.ready()));
    return started;
  }
  const [gateways] = await Promise.all(SERVICES.map((name) => scaleUp(name)));

  return {
    ...{ ca, values, chart, store, outside, postgres, nats, pods, migrate, scaleUp, signingKey },
    natsAddress: `localhost:${address.port}`,
    gateways: gateways.map((pod) => `http://${pod.host("http")}`),
  };
}
