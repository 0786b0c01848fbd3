/** Measures how long a very long conversation takes to open, beside a short one. Only `npm run scale` has it. */

import type { Page } from "@playwright/test";
import { act, call, expect, link, signIn, test } from "../world";
import { startServer } from "../world/server";
import { Workspace } from "../world/workspace";
import { Model } from "../world/model";

const LONG_EVENTS = 50_000;
/** The long one ends in this many turns of 50 events. Before them it has renamings, which are far quicker to write. */
const LONG_TURNS = 40;
const RENAMERS = 4;
const ROUNDS = 15;

const median = (times: number[]) => Math.round(times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)]!);

/** The time on the page's own clock, which starts with the navigation, at which a text is first drawn. */
async function drawnAt(page: Page, text: string) {
  const found = await page.waitForFunction(
    (text) => document.querySelector(".timeline")?.textContent.includes(text) && performance.now(),
    text,
  );
  return (await found.jsonValue()) as number;
}

test("a conversation of 50,000 events opens from its end", async ({ page }) => {
  test.setTimeout(30 * 60_000);
  const model = new Model();
  const server = await startServer({ ...(await model.settings()), NAQSHA_RATE_LIMIT: "100000" });
  try {
    const w = await Workspace.create(server);
    const calls = Array.from({ length: 23 }, () => call("list_files", {}));
    model.script = (ask) => act(calls, `Answer to ${ask.prompt}`)(ask);
    const [short, long] = [await w.space("review", { title: "Short" }), await w.space("review")];
    const rename = async (_: unknown, renamer: number) => {
      for (let n = 0; n < (LONG_EVENTS - 50 * LONG_TURNS) / RENAMERS; n++) {
        await w.call("space.update", { space_id: long.id, title: `Long ${renamer}.${n}` });
      }
    };
    await Promise.all(Array.from({ length: RENAMERS }, rename));
    await w.call("space.update", { space_id: long.id, title: "Long" });
    for (let turn = 1; turn < LONG_TURNS; turn++) await w.turn(long.id, `Question ${turn}`);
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
