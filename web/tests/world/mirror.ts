/** A server for a repository's setup to download from. */

import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";

export class Mirror {
  private constructor(private readonly server: Server) {}

  static async start() {
    const server = createServer((_, response) => response.end("A package\n"));
    await once(server.listen(0, "127.0.0.1"), "listening");
    return new Mirror(server);
  }

  get host() {
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}
