import { article, button, card, expect, group, link, panel, region, row, tab, test } from "../world";
import { EVIDENCE_NODES, leaveEvidence } from "../world/evidence";

test("evidence shows on each node, in the inspector and in the delivery's summary", async ({ page, w, model }) => {
  leaveEvidence(model);
  await page.goto((await w.plan(EVIDENCE_NODES, { repo: true })).url);
  await button(page, "Approve plan").click();
  await expect(card(page, "fix")).toContainText("Tests need the change");
  await expect(card(page, "tidy")).toContainText(
    /Tests pass without it.*1 test file rewritten, 1 file outside its paths/,
  );
  await expect(card(page, "docs")).toContainText("No check");

  const evidence = region(page, "Evidence");
  await expect(evidence).toContainText("The tests need the change in 1 of 3 steps");
  await link(evidence, "Build tidy").click();
  await expect(evidence).toContainText(
    /normal for a refactoring.*rewrittentests\/test_spelling\.sh.*outside its pathsnotes\.txt/,
  );
  await card(page, "fix").click();
  await button(evidence, "How the check failed without the change").click();
  await expect(evidence).toContainText("no Hello in it");
  await button(page, "List").click();
  await expect(row(page, "Build tidy")).toContainText("Tests pass without it");

  await tab(page, "Conversation").click();
  await expect(article(page, "Plan: Completed").getByRole("listitem")).toContainText([
    /Build fixTests need the change$/,
    /Build tidyTests pass without it1 test file rewritten/,
    /Build docsNo check/,
  ]);
});

test("a check that needs the network asks again for evidence, and leaves nothing that looks at work", async ({
  page,
  w,
  model,
}) => {
  leaveEvidence(model);
  const plan = await w.plan([{ ...EVIDENCE_NODES[0]!, checkNetwork: true }], { repo: true });
  await w.call("plan.approve", { plan_id: plan.id, revision: 1 });
  await page.goto(plan.spaceUrl);
  // The check makes no connection. It is run for the step, for the evidence and for the final merge.
  for (let allowed = 1; allowed <= 3; allowed++) {
    await button(panel(page, "Guardrails"), "Allow once").click();
    await expect(group(page, "A guardrail held this call").filter({ hasText: "Approved" })).toHaveCount(allowed);
  }
  await expect(article(page, "Evidence")).toContainText("Approved");
  await expect(article(page, "Plan: Completed")).toContainText("Tests need the change");
  await expect(button(page, /^Stop/)).toHaveCount(0);
});
