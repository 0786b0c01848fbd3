/** A server on loopback for notifications to be sent to. At `/mcp` it is an MCP server. */

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { type Rpc, Tracker } from "./tracker";

export class Endpoint {
  url = "";
  /** What it answers. */
  status = 200;
  received: { headers: IncomingHttpHeaders; body: string }[] = [];
  tracker = new Tracker();
  private readonly server = createServer((request, response) => void this.answer(request, response));

  static async start() {
    const endpoint = new Endpoint();
    await once(endpoint.server.listen(0, "127.0.0.1"), "listening");
    endpoint.url = `http://127.0.0.1:${(endpoint.server.address() as AddressInfo).port}`;
    return endpoint;
  }

  reset() {
    this.status = 200;
    this.received = [];
    this.tracker = new Tracker();
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    this.received.push({ headers: request.headers, body });
    if (request.url !== "/mcp") return response.writeHead(this.status).end();
    const rpc = body ? (JSON.parse(body) as Rpc) : undefined;
    if (rpc?.id === undefined) return response.writeHead(rpc ? 202 : 405).end();
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(this.tracker.answer(rpc)));
  }
}
