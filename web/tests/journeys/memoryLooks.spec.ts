/** Audits memory's screens in English on a laptop, and their layout in Urdu on a phone. `npm run screenshots` saves them. */

import { en } from "@/i18n/en";
import { ur } from "@/i18n/ur";
import { expect, field, LAPTOP, PHONE, step, test } from "../world";
import { seriousFindings } from "../world/axe";
import { activateCheck, CHECKED_POLICY, fillCitedFacts, fillMemory, proposeCheck } from "../world/memory";
import { layoutFaults } from "../world/phone";

const LOOKS = [
  { language: "en", theme: "light", viewport: LAPTOP },
  { language: "ur", theme: "dark", viewport: PHONE },
] as const;

test("memory's screens are free of serious accessibility findings, and keep to the screen", async ({ page, w, model }, {
  project,
}) => {
  test.slow();
  const space = await w.space("agent", { repo: true, title: "Migrations" });
  await fillMemory(w, model, space);
  await fillCitedFacts(w, model, space);
  await activateCheck(w, await proposeCheck(w, model, space));
  await proposeCheck(w, model, space, { ...CHECKED_POLICY, rule: "Every migration can be undone", check: "make undo" });
  model.script = () => ["It is 17 percent."];
  await w.turn(space.id, "What percent is the sales tax?");
  const plan = await w.call("plan.submit", { space_id: space.id, goal: "Add a table", nodes: [step("a")] });
  await w.call("memory_access_grant.upsert", { role: "bakend", domain: "secrets", permission: "none" });

  for (const { language, theme, viewport } of LOOKS) {
    const words = { en, ur }[language];
    const look = async (name: string, sign: string) => {
      await page.getByText(sign).last().scrollIntoViewIfNeeded();
      await expect(page.locator(".loading")).toHaveCount(0);
      if (project.name === "screenshots")
        await page.screenshot({ path: `screenshots/memory-${name}-${language}-${theme}.png` });
      expect
        .soft(await (viewport === PHONE ? layoutFaults(page) : seriousFindings(page)), `${name} in ${language}`)
        .toEqual([]);
    };
    const visit = async (name: string, url: string, sign: string) => {
      await page.goto(url);
      await look(name, sign);
    };
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme: theme });
    await page.goto(w.url());
    await page.evaluate((it) => localStorage.setItem("language", it), language);

    await visit("sources", w.url("/settings/memory"), words.fact.source.removed);
    await visit("replaced", w.url("/settings/memory?superseded=shown&q=deployed"), words.fact.replaced);
    await page.goto(w.url("/settings/memory?q=8080"));
    await page.getByRole("button", { name: words.common.edit }).click();
    await field(page, words.memory.content).fill("The server listens on 8080 and 8443");
    const [fact] = (await w.call("memory_fact.list", { topic: "ports" })).items;
    await w.call("memory_fact.update", { fact_id: fact!.id, content: `It listens on 8080 (${language})` });
    await look("conflict", words.edit.saveOver);
    await page.evaluate(() => sessionStorage.clear());
    await visit("graph", w.url("/settings/memory/graph"), "Sales tax");
    await visit("policies", w.url("/settings/memory/policies"), words.policy.checkRuns);
    await visit("request", w.url("/inbox"), words.policy.asked.activate);
    await visit("grants", w.url("/settings/access"), words.access.unknown.role);
    await page.goto(space.url);
    await page.locator(".fold-toggle:has(.lucide-brain)").last().click();
    await look("given", words.given.asTheyAreNow);
    await visit("checks", `${space.url}/plans/${plan.id}`, words.policy.checksHint);
  }
});
