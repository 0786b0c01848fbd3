/** A real Prometheus that scrapes pods, under the labels that the ServiceMonitor gives them. */

import assert from "node:assert/strict";
import { file, folder, freePort, start } from "./process.js";

export async function startPrometheus(monitor, pods) {
  const [{ port, relabelings }] = monitor.spec.endpoints;
  const target = (pod) => ({
    targets: [pod.host(port)],
    labels: {
      namespace: monitor.metadata.namespace,
      __meta_kubernetes_pod_label_app_kubernetes_io_component: pod.component,
    },
  });
  const relabel = ({ targetLabel, sourceLabels, ...rest }) => ({
    ...rest,
    target_label: targetLabel,
    source_labels: sourceLabels,
  });
  const job = { job_name: "monitor", static_configs: pods.map(target), relabel_configs: relabelings.map(relabel) };
  const config = file(
    "prometheus/config",
    JSON.stringify({ global: { scrape_interval: "2s" }, scrape_configs: [job] }),
  );

  const host = `127.0.0.1:${await freePort()}`;
  const data = folder("prometheus/data");
  const server = start("prometheus", [
    `--config.file=${config}`,
    `--storage.tsdb.path=${data}`,
    `--web.listen-address=${host}`,
  ]);
  await server.until(async () => (await fetch(`http://${host}/-/ready`)).ok);

  return async (query) => {
    const reply = await (await fetch(`http://${host}/api/v1/query?${new URLSearchParams({ query })}`)).json();
    assert.equal(reply.status, "success", `${query}: ${reply.error}`);
    return reply.data.result;
  };
}
