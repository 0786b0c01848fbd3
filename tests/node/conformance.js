// Runs the official suite and prints each check: conformance.js URL TOKEN REVISION FOLDER
// The suite cannot send a token, so it goes through a loopback proxy that adds one.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";

const [url, token, revision, folder] = process.argv.slice(2);
const proxy = createServer((incoming, outgoing) => {
  const headers = { ...incoming.headers, authorization: `Bearer ${token}` };
  const passed = request(url, { method: incoming.method, headers }, (answer) =>
    answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
  );
  incoming.pipe(passed).on("error", () => outgoing.destroy());
});
await once(proxy.listen(0, "127.0.0.1"), "listening");

const target = `http://127.0.0.1:${proxy.address().port}/mcp`;
const suite = ["--import", "./node20.js", "node_modules/.bin/conformance", "server"];
const flags = ["--url", target, "--suite", "all", "--spec-version", revision, "-o", folder];
await once(execFile(process.execPath, [...suite, ...flags]), "close");
proxy.close().closeAllConnections();

const checks = readdirSync(folder).flatMap((name) => {
  const scenario = name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, "");
  const found = JSON.parse(readFileSync(join(folder, name, "checks.json"), "utf8"));
  return found.map(({ id, status, errorMessage }) => ({ scenario, id, status, errorMessage }));
});
console.log(JSON.stringify(checks));
