/**
 * Visits every screen: in English on a laptop with axe, and in both languages on a phone. `npm run screenshots` takes
 * the same walk in more looks, and saves pictures.
 */

import type { Page } from "@playwright/test";
import { en } from "@/i18n/en";
import { ur } from "@/i18n/ur";
import { expect, field, PHONE, signIn, test } from "../world";
import { seriousFindings } from "../world/axe";
import { furnishOutside } from "../world/outside";
import { layoutFaults } from "../world/phone";
import { furnish } from "../world/showroom";

const LOOKS = [
  { language: "en", theme: "light", device: "laptop", isAudited: true },
  { language: "ur", theme: "dark", device: "phone", isAudited: true },
  { language: "en", theme: "dark", device: "laptop", isAudited: false },
  { language: "ur", theme: "light", device: "laptop", isAudited: false },
  { language: "en", theme: "light", device: "phone", isAudited: false },
] as const;

/** Between them these have every colour and shared part, so they stand for the rest in the second look's audit. */
const SAMPLE =
  /^(sign-in|home|conversation|turn|studio-(running|evidence|draft)|pipeline-run|graph|mcp-server|audit|inbox)$/;

/** Loading the app anew for each screen would take most of the tour's time. An empty page in between closes all else. */
const goWithoutLoading = (page: Page, url: string) =>
  page.evaluate(async (url) => {
    history.pushState(null, "", location.pathname.replace(/^(\/workspaces\/\w+).*/, "$1/nowhere"));
    await new Promise(requestAnimationFrame);
    history.pushState(null, "", url);
  }, url);

test("every screen is free of serious accessibility findings, and works on a phone", async ({
  page,
  w,
  model,
  provider,
  endpoint,
}, { project }) => {
  test.slow();
  const laptop = page.viewportSize()!;
  const isForPictures = project.name === "screenshots";
  const places = await furnish(w, model);
  const outside = await furnishOutside(w, endpoint);

  for (const { language, theme, device } of LOOKS.filter((it) => it.isAudited || isForPictures)) {
    const words = { en, ur }[language];
    const press = (name: string) => page.getByRole("button", { name }).first().click();
    const look = async (name: string, sign: string) => {
      await expect(page.getByText(sign).filter({ visible: true }).first()).toBeVisible();
      await expect(page.locator(".loading")).toHaveCount(0);
      if (isForPictures) return page.screenshot({ path: `screenshots/${name}-${language}-${theme}-${device}.png` });
      const faults = device === "laptop" || SAMPLE.test(name) ? await seriousFindings(page) : [];
      if (device === "laptop") await page.setViewportSize(PHONE);
      faults.push(...(await layoutFaults(page)));
      if (device === "laptop") await page.setViewportSize(laptop);
      expect.soft(faults, `${name} in ${language}`).toEqual([]);
    };
    const load = async (name: string, url: string, sign: string) => {
      await page.goto(url);
      await look(name, sign);
    };
    const visit = async (name: string, url: string, sign: string) => {
      await goWithoutLoading(page, url);
      await look(name, sign);
    };

    await page.setViewportSize(device === "phone" ? PHONE : laptop);
    await page.emulateMedia({ colorScheme: theme });
    await page.goto(w.server.url);
    await page.evaluate((it) => localStorage.setItem("language", it), language);
    await load("sign-in", `${w.server.url}/sign-in?error=denied`, words.entry.fault.denied);
    await load("sign-in-groups", `${w.server.url}/sign-in?error=too_many_groups`, words.entry.fault.too_many_groups);
    await provider.signIn(page, "visitor", { name: "Visitor", groups: [] });
    await look("no-workspace", words.entry.noWorkspace);
    await signIn(page, w.server, places.token);
    await load("home", w.url(), words.home.waiting);
    await visit("conversation", places.running, "Adding the cases");
    await press(words.steer.toConversation);
    await page.getByRole("menuitemradio", { name: "Render as JSON" }).click();
    await expect(page.getByRole("menu")).toBeHidden();
    await look("steering", words.steer.hint);
    await page.evaluate(() => sessionStorage.clear());
    await visit("turn", places.turn, words.request.question);
    await press("edit_file");
    await page.getByRole("button", { name: words.mode.agent }).last().click();
    await look("modes", words.mode.hint.review);
    await visit("studio", places.proposedPlan, words.studio.estimatedTime);
    await visit("studio-running", `${places.runningPlan}?step=render`, "+renderers");
    await visit("studio-amendment", `${places.runningPlan}?view=amendment`, words.amendment.approve);
    await visit("studio-evidence", places.deliveredPlan, words.studio.branches);
    await visit("studio-step-evidence", `${places.deliveredPlan}?step=tidy`, words.proofHint.passes_without_change);
    await visit("studio-review", `${places.reviewedPlan}?step=wording`, "+The shop refunds you.");
    await visit("studio-failed", `${places.reviewedPlan}?step=lint`, words.studio.retryNote);
    await visit("studio-draft", places.draftPlan, words.violation.cycle);
    await visit("studio-revisions", `${places.draftPlan}?view=revisions`, words.comparison.changed);
    await visit("studio-list", `${places.proposedPlan}?view=list&step=flag`, words.studio.estimatedTime);
    await press(words.studio.editStep);
    await look("step-dialog", words.studio.saveRevision);

    await visit("pipelines", w.url("/pipelines"), words.state.failed);
    await press(words.pipelines.run);
    await look("pipeline-start", "ticket");
    await visit("pipeline-new", w.url("/pipelines/new"), words.pipelines.noNodes);
    await visit("pipeline", places.pipeline, words.state.completed);
    await visit("pipeline-space", `${places.pipeline}?node=open`, words.extras.add);
    await visit("pipeline-team", `${places.pipeline}?node=review`, words.config.dispatchModeHint);
    await visit("pipeline-decisions", `${places.pipeline}?node=record`, words.config.meetingIdHint);
    await field(page, words.config.meetingId).fill("{{nowhere.id}}");
    await press(words.common.save);
    await look("pipeline-refused", words.violation.bad_placeholder);
    await page.evaluate(() => sessionStorage.clear());
    await visit("pipeline-run", places.pipelineRun, words.inbox.review);
    await visit("pipeline-output", `${places.pipelineRun}?node=review`, words.pipelineRun.output);
    await visit("pipeline-failed", `${places.failedRun}?node=plan`, words.pipelineRun.retryAll);

    await visit("facts", w.url("/settings/memory"), "Fridays");
    await press(words.common.edit);
    await look("fact-dialog", words.memory.editFact);
    await goWithoutLoading(page, w.url("/settings/memory?recall=open"));
    await field(page, words.recall.query).fill("deployed");
    await page.keyboard.press("Enter");
    await look("recall", words.recall.voice.temporal);
    await visit("policies", w.url("/settings/memory/policies"), "Never log");
    await goWithoutLoading(page, w.url("/settings/memory/graph"));
    await expect(page.getByRole("button", { name: "Fridays" })).toBeInViewport();
    await look("graph", "Fridays");
    await press("Fridays");
    await look("graph-sheet", "95%");

    await visit("agents", w.url("/settings/agents"), "Engineer");
    await press(words.agents.edit);
    await look("agent-dialog", words.agents.instructionsHint);
    await visit("notes", places.notes, words.agents.notesHint);
    await visit("teams", w.url("/settings/teams"), "Reviewers");
    await press(words.teams.edit);
    await look("team-dialog", words.teams.others);
    await visit("access", w.url("/settings/access"), words.access.otherDomains);
    await visit("repositories", w.url("/settings/repositories"), words.repos.baseBranch);
    await press(words.repos.edit);
    await look("repository-dialog", "SIGNING_KEY");
    await field(page, words.repos.hosts).fill("https://payments.example/");
    await press(words.common.save);
    await look("repository-refused", words.problem.invalid_field);
    await visit("triggers", w.url("/settings/triggers"), words.triggers.next);
    await press(words.triggers.edit);
    await look("trigger-dialog", words.triggers.cronHint);
    await visit("firings", outside.trigger, words.firings.openConversation);
    await page.getByRole("link", { name: words.firings.openConversation }).click();
    await look("outside-message", words.outside.wholeText);
    await visit("channels", w.url("/settings/notifications"), words.channels.seeDead);
    await press(words.channels.create);
    await look("channel-dialog", words.channels.urlHint);
    await visit("notifications", outside.channel, words.notifications.tries_one.replace("{{count}}", "1"));
    await visit("mcp-servers", w.url("/settings/mcp"), words.mcp.checked);
    await press(words.mcp.edit);
    await look("mcp-dialog", words.mcp.headerHint);
    await visit("mcp-server", w.url("/settings/mcp/tracker"), words.mcp.changedHint);
    await visit("secrets", w.url("/settings/secrets"), "NPM_TOKEN");
    await press(words.secrets.add);
    await look("secret-dialog", words.secrets.valueHint);
    await visit("guardrails", w.url("/settings/guardrails"), "git push");
    await press(words.guardrails.add);
    await press(words.guardrails.subjects.paths);
    await look("path-rule-dialog", words.guardrails.pathsHint);
    await visit("limits", w.url("/settings/limits"), words.limits.spent);
    await visit("members", w.url("/settings/members"), words.tokens.scopes);
    await visit("audit", w.url("/settings/audit"), "plan.approve");
    await visit("general", w.url("/settings/general"), words.general.nameHint);
    await visit("archived", w.url("/archived"), words.archive.empty);
    await visit("diagnostics", w.url("/settings/diagnostics"), words.diagnostics.semantic);
    await page.keyboard.press("Control+k");
    await look("command-menu", words.shell.jump);

    const release = await places.blockCall();
    await load("inbox", w.url("/inbox"), words.request.tool_call);
    await visit("overlay", places.running, words.request.tool_call);
    await release();
    await signIn(page, w.server, w.server.adminToken);
    await load("fleet", w.url("/settings/fleet"), words.fleet.states.active);
    await signIn(page, w.server, places.emptyToken);
    await load("first-run", w.server.url, words.home.setup);
    await visit("operations", places.emptyOperations, words.operations.retention);
    await page.getByRole("switch").click();
    await look("paused", words.shell.paused);
    await press(words.shell.resume);
    await expect(page.getByText(words.shell.paused)).toBeHidden();
  }
});
