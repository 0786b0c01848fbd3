/** A connection between the browser and the server that a test can cut. */

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export async function layCable(serverUrl: string) {
  const sockets = new Set<Socket>();
  let isCut = false;
  const relay = createServer((browser) => {
    if (isCut) return void browser.destroy();
    const server = connect(Number(new URL(serverUrl).port), "127.0.0.1");
    for (const [from, to] of [
      [browser, server],
      [server, browser],
    ] as const) {
      sockets.add(from);
      from
        .on("error", () => to.destroy())
        .on("close", () => sockets.delete(from))
        .pipe(to);
    }
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");

  return {
    through: (url: string) => url.replace(serverUrl, `http://127.0.0.1:${(relay.address() as AddressInfo).port}`),
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend: () => void (isCut = false),
  };
}
