import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { button, call, expect, field, Gate, step, stepOf, test } from "../world";
import { Model } from "../world/model";
import { startServer } from "../world/server";
import { Workspace } from "../world/workspace";

const EXAMPLE = new URL("../../../examples/front-end/", import.meta.url);

test("the example front end plans, streams and approves from another origin", async ({ page }) => {
  const site = createServer((request, response) => {
    const [file, type] = request.url === "/app.js" ? ["app.js", "text/javascript"] : ["index.html", "text/html"];
    response.setHeader("Content-Type", type).end(readFileSync(new URL(file, EXAMPLE)));
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`;
  const [model, gate] = [new Model(), new Gate()];
  const server = await startServer({
    NAQSHA_ALLOWED_ORIGINS: origin,
    NAQSHA_MODEL_URL: await model.start(),
    NAQSHA_MODEL: "scripted",
  });
  try {
    const w = await Workspace.create(server);
    await w.space("plan", { repo: true });
    const plan = call("submit_plan", { goal: "Greet", nodes: [step("a")] });
    const write = call("write_file", { path: "a.txt", content: "a" });
    model.script = ({ prompt, results }) => {
      if (!stepOf(prompt)) return [plan];
      return results.length > 0 ? ["<b>لکھ", gate, " دیا"] : [write];
    };

    await page.goto(origin);
    await field(page, "Gateway").fill(server.url);
    await field(page, "Token").fill((await w.token("member")).token);
    await field(page, "Request").fill("Greet people");
    await button(page, "Plan it").click();
    const log = page.getByRole("log");
    await expect(log).toContainText("Greet: proposed (Build a)");
    await button(page, "Approve").click();
    await expect(log).toContainText("<b>لکھ");
    gate.open();
    await expect(log).toContainText("Greet: completed naqsha/plan_");
    await expect(log.getByText("<b>لکھ دیا")).toHaveCount(1);
  } finally {
    await server.stop();
    model.stop();
    site.close().closeAllConnections();
  }
});
