import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { button, expect, field, Gate, region, signIn, test } from "../world";
import { startServer } from "../world/server";
import { Workspace } from "../world/workspace";

/** An embeddings endpoint that is down until it is mended, and then holds back the vectors of facts. */
async function startEmbedder() {
  const state = { isUp: false, facts: new Gate() };
  const server = createServer((request, response) => {
    void json(request).then(async (body) => {
      if (!state.isUp) return response.writeHead(404).end();
      const { input } = body as { input: string[] };
      if (input.some((text) => text.includes("Fridays"))) await state.facts.opened;
      const vectorOf = (text: string) => [...createHash("sha256").update(text).digest()].map((byte) => byte - 128);
      response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: vectorOf(text) })) }));
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { state, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1` };
}

test("recall says that it lacks semantic search, until a server admin installs the model and the facts catch up", async ({
  page,
}) => {
  const { state, url } = await startEmbedder();
  const server = await startServer({ NAQSHA_EMBEDDING_MODEL: "scripted", NAQSHA_EMBEDDING_URL: url });
  try {
    const w = await Workspace.create(server);
    await w.call("memory_fact.import", { facts: [{ domain: "deploys", topic: "freeze", content: "Not on Fridays" }] });
    await signIn(page, server, server.adminToken);
    await page.goto(w.url("/settings/memory?recall=open"));
    await field(page, "Query").fill("freeze");
    await button(page, "Recall").click();
    const { notice } = await w.call("memory.recall", { query: "freeze" });
    await expect(page.getByRole("dialog").locator(".callout")).toContainText(notice!.split("`")[0]!);

    await page.goto(w.url("/settings/diagnostics"));
    const search = region(page, "Semantic search");
    await expect(search).toContainText("Failed");
    await expect(region(page, "Models and runners")).toContainText("Command sandbox");

    // It is mended only as the request leaves, since the server also tries again by itself.
    await page.route("**/memory.install", (route) => {
      state.isUp = true;
      return route.continue();
    });
    const installed = page.waitForResponse("**/memory.install");
    await button(search, "Install model").click();
    expect((await installed).status()).toBe(200);
    await expect(search).toContainText(/Ready.*0 of 1 facts/);
    state.facts.open();
    await expect(search.getByRole("progressbar")).toHaveAttribute("aria-valuenow", "100");
  } finally {
    state.facts.open();
    await page.goto("about:blank");
    await server.stop();
  }
});
