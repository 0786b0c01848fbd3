/** A server on loopback for notifications to be sent to. */

import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export class Endpoint {
  url = "";
  /** What it answers. */
  status = 200;
  received: { headers: IncomingHttpHeaders; body: string }[] = [];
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
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    this.received.push({ headers: request.headers, body: await text(request) });
    response.writeHead(this.status).end();
  }
}
