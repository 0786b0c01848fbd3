/** Programs, folders and ports that last as long as one test file. No program inherits more than `PATH`. */

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const PATIENCE_MS = 120_000;

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), "naqsha-deploy-"));
// Under root, Postgres and nginx run as other users, who have to get through.
chmodSync(scratch, 0o755);
const CLEAN = { PATH: `${process.env.PATH}:/usr/sbin`, HOME: folder("home") };

const running = new Set();
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
process.on("exit", () => {
  for (const child of running) child.kill();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export function naqsha() {
  if (!process.env.NAQSHA_BIN) throw new Error("set NAQSHA_BIN to the path of a built `naqsha`");
  return process.env.NAQSHA_BIN;
}

export function folder(name) {
  mkdirSync(join(scratch, name), { recursive: true });
  return join(scratch, name);
}

export function file(name, content, options) {
  folder(dirname(name));
  writeFileSync(join(scratch, name), content, options);
  return join(scratch, name);
}

/** Gives the program's output, or throws with it. */
export async function run(program, args, { env, input, ...options } = {}) {
  const ended = promisify(execFile)(program, args, { cwd: scratch, env: { ...CLEAN, ...env }, ...options });
  // A program may end before it has read its input. Its exit status says whether that is a fault.
  ended.child.stdin.on("error", () => {}).end(input);
  const { stdout } = await ended.catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

export function start(program, args, { env, ...options } = {}) {
  const child = spawn(program, args, { cwd: scratch, env: { ...CLEAN, ...env }, ...options });
  const server = {
    child,
    stdout: "",
    stderr: "",
    /** Its exit code. */
    ended: once(child, "close").then(([code]) => (running.delete(server), code)),
    kill: () => child.kill(options.killSignal),
    stop: () => (server.kill(), server.ended),
    /** Like `until`, but gives up if the program ends, and quotes its log. */
    async until(check) {
      const gone = new AbortController();
      server.ended.catch((error) => error.message).then((code) => gone.abort(`it ended with ${code}`));
      return until(check, gone.signal).catch((cause) => {
        throw new Error(`${program} ${args.join(" ")}: ${cause.message}\n${server.stderr.slice(-3000)}`);
      });
    },
  };
  for (const stream of ["stdout", "stderr"]) {
    child[stream].setEncoding("utf8").on("data", (text) => (server[stream] += text));
  }
  running.add(server);
  return server;
}

/** The last to start stops first, so that none outlives a server that it needs. */
export async function stopAll() {
  for (const server of [...running].reverse()) await server.stop().catch(() => {});
}

/** Asks until the answer is truthy. An error, such as a failed assertion, counts as "not yet". */
export async function until(check, signal) {
  const deadline = Date.now() + PATIENCE_MS;
  let last = "";
  while (Date.now() < deadline && !signal?.aborted) {
    try {
      const answer = await check();
      if (answer) return answer;
    } catch (error) {
      last = error.message;
    }
    await sleep(200);
  }
  throw new Error(`${signal?.reason ?? "it never happened"}: ${check}\n${last}`);
}

/** Gives the port. The server keeps no test file alive. */
export async function listen(server) {
  server.on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return server.address().port;
}

export async function freePort() {
  const server = createServer();
  const port = await listen(server);
  await promisify(server.close.bind(server))();
  return port;
}
