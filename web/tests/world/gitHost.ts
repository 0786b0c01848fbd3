/** A git host on loopback, which a test can take away. It is git's own server, with a little of Gitea's API. */

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname } from "node:path";
import { buffer } from "node:stream/consumers";
import { Gitea } from "./gitea";

export class GitHost {
  isAway = false;
  url = "";
  private readonly forges = new Map<string, Gitea>();
  private root = "";
  private readonly server = createServer((request, response) => {
    if (this.isAway) response.writeHead(503).end();
    else if (request.url!.includes("/api/v1/")) void this.answer(request, response);
    else serve(this.root, request, response).catch(() => response.destroy());
  });

  static async start() {
    const host = new GitHost();
    await once(host.server.listen(0, "127.0.0.1"), "listening");
    host.url = `http://127.0.0.1:${(host.server.address() as AddressInfo).port}/`;
    return host;
  }

  /** Serves the repository in `folder`, and gives its URL. */
  offer(folder: string) {
    this.root = dirname(folder);
    return this.url + basename(folder);
  }

  /** The same, under an owner and with a forge's API. */
  offerOnForge(folder: string) {
    this.offer(folder);
    const forge = new Gitea(folder, `${this.url}acme/${basename(folder)}`);
    this.forges.set(basename(folder), forge);
    return forge;
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const [name = "", ...route] = request.url!.split("?")[0]!.split("/").slice(5);
    const [status, body] = (await this.forges.get(name)?.answer(request, route)) ?? [404, {}];
    response.writeHead(status).end(JSON.stringify(body));
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}

async function serve(root: string, request: IncomingMessage, response: ServerResponse) {
  // A forge needs an owner in the URL, which is no folder here.
  const [path, query] = request.url!.replace(/^\/acme/, "").split("?");
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: "1",
    REMOTE_USER: "naqsha",
    PATH_INFO: path,
    QUERY_STRING: query,
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const output = execFileSync("git", ["http-backend"], { env, input: await buffer(request), stdio: "pipe" });
  const end = output.indexOf("\r\n\r\n");
  for (const line of output.toString("latin1", 0, end).split("\r\n")) {
    const [name = "", value = ""] = line.split(": ");
    if (name === "Status") response.statusCode = parseInt(value);
    else response.setHeader(name, value);
  }
  response.end(output.subarray(end + 4));
}
