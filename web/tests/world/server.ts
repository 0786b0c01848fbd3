/** A real `naqsha up`, with its own Postgres and NATS, in a folder that is thrown away. */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export interface Server {
  url: string;
  signInUrl: string;
  adminToken: string;
  /** Where a test may put files. */
  folder: string;
  stop: () => Promise<void>;
}

export function executable() {
  if (!process.env.NAQSHA_BIN) throw new Error("set NAQSHA_BIN to the path of a built `naqsha`");
  return process.env.NAQSHA_BIN;
}

/** It inherits nothing but `PATH`, so no key or model of the person who runs the tests can reach it. */
export async function startServer(settings: Record<string, string> = {}): Promise<Server> {
  const folder = mkdtempSync(join(tmpdir(), "naqsha-web-"));
  // Under root, Postgres runs as another user, who has to get through to its data.
  chmodSync(folder, 0o755);
  const data = join(folder, "data");

  const child = spawn(executable(), ["up", "--data-dir", data, "--listen", "127.0.0.1:0", "--json"], {
    env: { PATH: `${process.env.PATH}:/usr/sbin`, HOME: folder, NAQSHA_EMBEDDING_MODEL: "off", ...settings },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  child.stderr.on("data", (chunk: Buffer) => (log += chunk.toString()));
  const ended = once(child, "close").finally(() => rmSync(folder, { recursive: true, force: true }));

  const line = await Promise.race([
    once(createInterface(child.stdout), "line").then(([line]) => line as string),
    ended.then(() => Promise.reject(new Error(`naqsha up ended before it was ready:\n${log}`))),
  ]);
  const { url, sign_in_url } = JSON.parse(line) as { url: string; sign_in_url: string };
  return {
    url,
    signInUrl: sign_in_url,
    adminToken: readFileSync(join(data, "admin-token"), "utf8").trim(),
    folder,
    async stop() {
      child.kill("SIGTERM");
      await ended;
    },
  };
}
