/** The rest of an organisation, over HTTPS with its private CA: a git host, a collector, a model and an issuer. */

import { once } from "node:events";
import { request as send } from "node:http";
import { createServer } from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { embeddings, startModel } from "./model.js";
import { file, folder, listen, run } from "./process.js";

export const KEYS = {
  model: "dummy-model-key",
  embeddings: "dummy-embeddings-key",
  git: "dummy-git",
  otlp: "dummy-otlp",
};

/** Like GitHub, the git host takes a token only as a password. */
const authorizationFor = (name) =>
  name === "git" ? `Basic ${btoa(`x-access-token:${KEYS.git}`)}` : `Bearer ${KEYS[name]}`;

export async function startOutside(ca) {
  const outside = { script: () => ["Done."], spans: "" };
  const model = await startModel((ask) => outside.script(ask));
  const routes = {
    async model(request, response) {
      const options = { method: "POST", headers: { "Content-Type": "application/json" } };
      const sent = request.pipe(send(`${model}/chat/completions`, options));
      const [reply] = await once(sent, "response");
      await pipeline(reply, response.writeHead(reply.statusCode, reply.headers));
    },
    embeddings,
    git: serveGit,
    async otlp(request, response) {
      const batch = await buffer(request);
      outside.spans += batch.toString("latin1");
      response.end();
    },
    oidc: (request, response) => describeIssuer(`${outside.url}/oidc`, request, response),
  };
  const server = createServer(ca.server, (request, response) => {
    const name = request.url.split("/")[1];
    if (KEYS[name] && request.headers.authorization !== authorizationFor(name)) {
      return response.writeHead(401, { "WWW-Authenticate": 'Basic realm="outside"' }).end();
    }
    routes[name](request, response).catch((error) => response.destroy(error));
  });
  outside.url = `https://localhost:${await listen(server)}`;
  return outside;
}

export async function newRepo(name) {
  const cwd = folder(`git/${name}`);
  const git = (...args) => run("git", ["-c", "user.name=Test", "-c", "user.email=test@localhost", ...args], { cwd });
  file(`git/${name}/README.md`, "A repository\n");
  await git("init", "--initial-branch=main");
  await git("add", ".");
  await git("commit", "--message=Start");
  return git;
}

/** git's own server, which is a CGI program. */
async function serveGit(request, response) {
  const [path, query] = request.url.split("?");
  const env = {
    GIT_PROJECT_ROOT: join(folder("git"), ".."),
    GIT_HTTP_EXPORT_ALL: "1",
    REMOTE_USER: "naqsha",
    PATH_INFO: path,
    QUERY_STRING: query,
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const output = await run("git", ["http-backend"], { env, input: await buffer(request), encoding: "buffer" });
  const end = output.indexOf("\r\n\r\n");
  for (const line of output.toString("latin1", 0, end).split("\r\n")) response.setHeader(...line.split(": "));
  response.end(output.subarray(end + 4));
}

/** Enough for a sign-in to start. The web app's tests go through with one, at a real provider. */
async function describeIssuer(issuer, request, response) {
  const discovery = {
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/token`,
    jwks_uri: `${issuer}/keys`,
    response_types_supported: ["code"],
    subject_types_supported: ["public"],
    id_token_signing_alg_values_supported: ["RS256"],
  };
  response.setHeader("Content-Type", "application/json");
  response.end(JSON.stringify(request.url.endsWith("/keys") ? { keys: [] } : discovery));
}
