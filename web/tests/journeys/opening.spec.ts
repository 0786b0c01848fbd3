/** Measures how long a very long conversation takes to open, beside a short one. Only `npm run scale` has it. */

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { act, call, expect, link, signIn, test } from "../world";
import { startServer } from "../world/server";
import { Workspace } from "../world/workspace";
import { Model } from "../world/model";

const LONG_EVENTS = 50_000;
const EVENTS_IN_TURN = 50;
/** The long one ends in this many real turns, which is more than a conversation opens with. */
const REAL_TURNS = 6;
const ROUNDS = 11;

const median = (times: number[]) => Math.round(times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)]!);

/** The time on the page's own clock, which starts with the navigation, at which a text is first drawn. */
async function drawnAt(page: Page, text: string) {
  const found = await page.waitForFunction(
    (text) => document.querySelector(".timeline")?.textContent.includes(text) && performance.now(),
    text,
  );
  return (await found.jsonValue()) as number;
}

/** Adds copies of a space's log to it, in the server's own database. A thousand real turns would take half an hour. */
function repeatLog({ server }: Workspace, spaceId: string, copies: number) {
  const stored = (name: string) => readFileSync(join(server.folder, "data", name), "utf8").trim();
  const space = `'${spaceId.replace("spc_", "")}'::uuid`;
  const sql = `
    SET search_path = planner;
    INSERT INTO events (space_id, seq, at, body, workspace_id, workspace_seq)
    SELECT space_id, seq + copy * length, at, body, workspace_id, log_length + (copy - 1) * length + seq
    FROM events JOIN workspaces ON id = workspace_id, generate_series(1, ${copies}) copy,
      (SELECT max(seq) AS length FROM events WHERE space_id = ${space}) log
    WHERE space_id = ${space};
    UPDATE workspaces SET log_length = coalesce((SELECT max(workspace_seq) FROM events WHERE workspace_id = id), 0);
    ANALYZE events;`;
  const env = { PATH: process.env.PATH, PGPASSWORD: stored("postgres-password"), PGPORT: stored("postgres-port") };
  execFileSync("psql", ["--host=127.0.0.1", "--username=naqsha", "--command", sql, "postgres"], { env });
}

test("a conversation of 50,000 events opens from its end", async ({ page }) => {
  test.setTimeout(10 * 60_000);
  const model = new Model();
  const server = await startServer(await model.settings());
  try {
    const w = await Workspace.create(server);
    const calls = Array.from({ length: 23 }, () => call("list_files", {}));
    model.script = (ask) => act(calls, `Answer to ${ask.prompt}`)(ask);
    const [short, long] = [await w.space("review", { title: "Short" }), await w.space("review", { title: "Long" })];
    await w.turn(long.id, "The first");
    repeatLog(w, long.id, LONG_EVENTS / EVENTS_IN_TURN - REAL_TURNS - 1);
    for (let turn = 1; turn < REAL_TURNS; turn++) await w.turn(long.id, `Question ${turn}`);
    await w.turn(long.id, "Long");
    await w.turn(short.id, "Short");
    expect((await w.call("space.state", { space_id: long.id })).seq).toBeGreaterThanOrEqual(LONG_EVENTS);
    await signIn(page, server, server.adminToken);

    const times = {
      loaded: { Short: [] as number[], Long: [] as number[] },
      clicked: { Short: [] as number[], Long: [] as number[] },
    };
    for (let round = 0; round < ROUNDS; round++) {
      for (const [name, space] of [
        ["Short", short],
        ["Long", long],
      ] as const) {
        await page.goto(space.url, { waitUntil: "commit" });
        times.loaded[name].push(await drawnAt(page, `Answer to ${name}`));
        await page.goto(w.url("/inbox"));
        await expect(page.getByText("Nothing is waiting for you")).toBeVisible();
        const drawn = drawnAt(page, `Answer to ${name}`);
        const clickedAt = await link(page, name).evaluate((it: HTMLElement) => [performance.now(), it.click()][0]!);
        times.clicked[name].push((await drawn) - clickedAt);
      }
    }
    for (const [way, { Short, Long }] of Object.entries(times)) {
      const ratio = (median(Long) / median(Short)).toFixed(2);
      console.log(
        `    ${way}: ${median(Short)} ms for the short one, ${median(Long)} ms for the long one, ${ratio} times`,
      );
    }
  } finally {
    await page.goto("about:blank");
    await server.stop();
    model.stop();
  }
});
