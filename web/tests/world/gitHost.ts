/** A git host on loopback, which a test can take away. It is git's own server, with a little of Gitea's API. */

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, dirname } from "node:path";
import { buffer, json } from "node:stream/consumers";

export class GitHost {
  isAway = false;
  url = "";
  pulls: { number: number; state: string; [field: string]: unknown }[] = [];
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

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const send = (status: number, body: unknown) => response.writeHead(status).end(JSON.stringify(body));
    const [route, number] = request.url!.split("?")[0]!.split("/").slice(6);
    if (request.headers.authorization !== "Bearer dummy-right-token") return send(401, { message: "unknown token" });
    if (route === undefined) return send(200, { default_branch: "main" });
    if (route === "commits") return send(200, { total_count: 0 });
    if (route !== "pulls") return send(404, {});
    if (request.method !== "POST") return send(200, number ? this.pulls[Number(number) - 1] : this.pulls);
    const { head, body } = (await json(request)) as Record<string, string>;
    const next = this.pulls.length + 1;
    const html_url = `https://forge.example/${next}`;
    this.pulls.push({ number: next, state: "open", draft: true, html_url, body, head: { label: head } });
    return send(201, this.pulls.at(-1));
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
