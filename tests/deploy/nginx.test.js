/** A stream through nginx, with its default buffering and timeouts, and with gzip on for everything. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { newWorkspace } from "./world/api.js";
import { gate, startModel } from "./world/model.js";
import { file, folder, freePort, naqsha, start, stopAll, until } from "./world/process.js";

/** Longer than the 60 seconds for which nginx waits on a quiet upstream. */
const SILENCE_MS = 65_000;

after(stopAll);

async function startNaqsha(script) {
  const data = join(folder("up"), "data");
  const env = {
    NAQSHA_MODEL_URL: await startModel(script),
    NAQSHA_MODEL: "scripted",
    NAQSHA_EMBEDDING_MODEL: "off",
  };
  const up = start(naqsha(), ["up", "--json", "--data-dir", data, "--listen", "127.0.0.1:0"], { env });
  const { url } = await up.until(() => JSON.parse(up.stdout));
  return { url, token: readFileSync(join(data, "admin-token"), "utf8").trim() };
}

/** Under /deaf it ignores the gateway's request not to buffer. */
async function startNginx(upstream) {
  const port = await freePort();
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((it) => `${it}_temp_path ${it};`);
  const config = `
    daemon off; pid pid; ${process.getuid() === 0 ? "user root root;" : ""} events {}
    http {
      access_log off; ${folders.join(" ")}
      gzip on; gzip_types *; gzip_proxied any;
      server {
        listen 127.0.0.1:${port};
        location / { proxy_pass ${upstream}; }
        location /deaf/ { proxy_pass ${upstream}/; proxy_ignore_headers X-Accel-Buffering; }
      }
    }`;
  const nginx = start("nginx", ["-e", "stderr", "-p", folder("nginx"), "-c", file("nginx/nginx.conf", config)]);
  await nginx.until(async () => (await fetch(`http://127.0.0.1:${port}/readyz`)).ok);
  return `http://127.0.0.1:${port}`;
}

test("tokens arrive as they are made, and the stream outlasts a long silence", async () => {
  const gates = [gate(), gate(), gate()];
  const { url, token } = await startNaqsha(() => ["alpha ", gates[0], "beta ", gates[1], "gamma", gates[2]]);
  const proxy = await startNginx(url);
  const { call, agent_id, watch } = await newWorkspace([proxy], token);
  const space_id = (await call("space.create", { agent_id, mode: "agent" })).id;
  const [stream, deaf] = [proxy, `${proxy}/deaf`].map((it) => watch(it, `spaces/${space_id}/events`));
  assert.equal((await stream.response).headers.get("content-encoding"), "gzip");

  // The model says nothing more until each token has come through.
  await call("space.send", { space_id, text: "Count in Greek" });
  await until(() => stream.text.includes("alpha"));
  gates[0].open();
  await until(() => stream.text.includes("beta"));

  await sleep(SILENCE_MS);
  assert.ok(stream.isOpen, "nginx closed the stream");
  assert.deepEqual([deaf.isOpen, deaf.text], [true, ""], "this nginx would not have buffered anyway");

  gates[1].open();
  await until(() => stream.text.includes("gamma"));
  gates[2].open();
  await until(() => stream.text.includes("run_finished"));
  for (const it of [stream, deaf]) it.close();
});
