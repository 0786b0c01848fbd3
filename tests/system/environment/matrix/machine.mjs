import assert from "node:assert";
import { once } from "node:events";
import { createServer } from "node:http";
import { networkInterfaces } from "node:os";
import process from "node:process";
import { test } from "node:test";

test("a server on loopback answers", async () => {
  const server = createServer((_, response) => response.end("Hello")).listen(0, "127.0.0.1");
  await once(server, "listening");
  const reply = await globalThis.fetch(`http://127.0.0.1:${server.address().port}`);
  assert.equal(await reply.text(), "Hello");
  server.close().closeAllConnections();
});

test("the interfaces can be listed", () => {
  assert.ok(Object.keys(networkInterfaces()).includes("lo"));
});

test("a child process knows its own memory", () => {
  assert.ok(process.memoryUsage().rss > 0);
});
