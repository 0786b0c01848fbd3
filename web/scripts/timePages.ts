/**
 * For `scripts/bench features`. Given a sign-in link, a number of rounds and paths, it prints for each path how many
 * milliseconds passed in each round from the start of loading to the page's last change.
 */

import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "@playwright/test";

const QUIET_MS = 1000;
/** Runs in the page, before the app. */
const WATCH = `window.lastChange = Infinity;
  new MutationObserver(() => (lastChange = performance.now())).observe(document, { childList: true, subtree: true });`;

const [link = "", rounds, ...paths] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath: process.env.NAQSHA_CHROMIUM ?? "/usr/bin/chromium",
  args: ["--disable-gpu", "--disable-quic"],
});
const page = await browser.newPage({ viewport: { width: 1360, height: 860 }, reducedMotion: "reduce" });
await page.addInitScript(WATCH);
await page.goto(link);
await page.waitForURL("**/workspaces/**");

async function timeToDraw(path: string) {
  await page.goto(new URL(path, link).href);
  await page.locator("main h1").first().waitFor({ state: "attached" });
  while (await page.evaluate<boolean>(`performance.now() - lastChange < ${QUIET_MS}`)) await sleep(100);
  if (new URL(page.url()).pathname.length < path.length - 1) throw new Error(`${path} led to ${page.url()}`);
  return page.evaluate<number>("lastChange");
}

const times: number[][] = [];
for (const path of paths) {
  const ofPath = [];
  for (let round = 0; round < Number(rounds); round++) ofPath.push(await timeToDraw(path));
  times.push(ofPath);
}
await browser.close();
console.log(JSON.stringify(times));
