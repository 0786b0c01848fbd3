/** What every journey starts with: a real server, a workspace of its own, and a browser that is signed in. */

import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { Endpoint } from "./endpoint";
import { GitHost } from "./gitHost";
import { Mirror } from "./mirror";
import { Model } from "./model";
import { Provider } from "./provider";
import { type Server, startServer } from "./server";
import { Workspace } from "./workspace";

export { expect };
export { act, call, Gate } from "./model";
export { step, stepOf } from "./workspace";

/** The server has the first, and the identity provider the second. */
const OWN_HOSTS = ["127.0.0.1", "localhost"];

interface Stack {
  server: Server;
  model: Model;
  provider: Provider;
  mirror: Mirror;
  gitHost: GitHost;
  endpoint: Endpoint;
}

interface Fixtures {
  model: Model;
  provider: Provider;
  gitHost: GitHost;
  endpoint: Endpoint;
  w: Workspace;
  /** A second person, Team member, in a browser context of their own. */
  colleague: Page;
}

export const test = base.extend<Fixtures, { stack: Stack }>({
  stack: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const model = new Model();
      const provider = await Provider.start();
      const mirror = await Mirror.start();
      const gitHost = await GitHost.start();
      const endpoint = await Endpoint.start();
      const server = await startServer({
        ...provider.settings(),
        NAQSHA_OUTBOUND_ALLOW: `http://${mirror.host},${endpoint.url}`,
        NAQSHA_REPO_ALLOW: `/,${gitHost.url}`,
        NAQSHA_POOLS: "gpu",
        ...(await model.settings()),
      });
      provider.register(server.url);
      await use({ server, model, provider, mirror, gitHost, endpoint });
      await server.stop();
      provider.stop();
      mirror.stop();
      gitHost.stop();
      endpoint.stop();
      model.stop();
    },
    { scope: "worker", timeout: 180_000 },
  ],

  model: async ({ stack }, use) => {
    // A journey that does not ask for this fixture may have called the model all the same.
    stack.model.reset();
    await use(stack.model);
    stack.model.reset();
  },

  provider: async ({ stack }, use) => {
    await use(stack.provider);
    stack.provider.reset();
  },

  gitHost: async ({ stack }, use) => {
    await use(stack.gitHost);
    stack.gitHost.isAway = false;
  },

  endpoint: async ({ stack }, use) => {
    stack.endpoint.reset();
    await use(stack.endpoint);
  },

  w: async ({ stack, page }, use) => {
    const workspace = await Workspace.create(stack.server);
    await signIn(page, stack.server, (await workspace.token("admin")).token);
    await use(workspace);
  },

  colleague: async ({ browser, w }, use) => {
    const context = await browser.newContext();
    const page = await context.newPage();
    const faults = watchForFaults(page);
    await signIn(page, w.server, (await w.token("member")).token);
    await use(page);
    await context.close();
    expect(faults).toEqual([]);
  },

  page: async ({ page }, use) => {
    const faults = watchForFaults(page);
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Any journey fails on an uncaught error, a breach of the content security policy, or a request to another host. */
function watchForFaults(page: Page) {
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (line) => /Content.Security.Policy/i.test(line.text()) && faults.push(line.text()));
  page.on("request", (request) => {
    if (!OWN_HOSTS.includes(new URL(request.url().replace(/^blob:/, "")).hostname)) faults.push(request.url());
  });
  return faults;
}

export async function signIn(page: Page, server: Server, token: string) {
  const headers = { "X-Naqsha-CSRF": "1" };
  await expect(await page.request.post(`${server.url}/api/v1/session`, { headers, data: { token } })).toBeOK();
}

type Scope = Page | Locator;

const byRole = (role: Parameters<Page["getByRole"]>[0]) => (scope: Scope, name: string | RegExp) =>
  scope.getByRole(role, { name, exact: true });

export const article = byRole("article");
export const button = byRole("button");
export const group = byRole("group");
export const link = byRole("link");
export const panel = byRole("complementary");
export const region = byRole("region");
export const row = (scope: Scope, name: string) => scope.getByRole("row", { name });
export const tab = byRole("tab");

/** The card on Plan Studio's graph of a step that `step` made. */
export const card = (page: Page, key: string) => button(page.locator(".react-flow"), new RegExp(`^Build ${key}\\b`));

export const field = (scope: Scope, label: string) => scope.getByLabel(label, { exact: true });
export const composer = (page: Page) => page.getByRole("textbox", { name: "Message" });

export async function say(page: Page, text: string) {
  await composer(page).fill(text);
  await composer(page).press("Enter");
}

/** Fills in the dialog that is open, submits it with the named button, and sees it close. */
export async function submitDialog(page: Page, action: string, values: Record<string, string> = {}) {
  const dialog = page.getByRole("dialog");
  for (const [label, value] of Object.entries(values)) await field(dialog, label).fill(value);
  await button(dialog, action).click();
  await expect(dialog).toBeHidden();
}

/** Has the open dialog generate a signing key under this name, and gives the key. */
export async function generateKey(page: Page, name: string) {
  await button(page, "Generate a key").click();
  await field(page, "Secret's name").fill(name);
  await button(page, "Create").click();
  const key = await group(page, "Value").locator("pre").innerText();
  await button(page, "I have copied it").click();
  return key;
}

export async function drag(page: Page, from: Locator, to: { x: number; y: number }) {
  await from.hover();
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 6 });
  await page.mouse.up();
}

export async function centreOf(element: Locator) {
  const { x, y, width, height } = (await element.boundingBox())!;
  return { x: x + width / 2, y: y + height / 2 };
}

/** Whether nothing lies over the middle of an element, and it is on the screen. */
export const isInReach = (element: Locator) =>
  element.evaluate((it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    return it.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

/**
 * Plays a click that was already on its way. In the very moment in which the text leaves the scope, the first
 * button with this label is pressed, before any timer or frame can come between.
 */
export function pressOnceGone(scope: Locator, text: string, label: string) {
  return scope.evaluate(
    (root, { text, label }) => {
      new MutationObserver((_, observer) => {
        const target = [...root.querySelectorAll("button")].find((it) => it.textContent === label);
        if (root.textContent.includes(text) || !target) return;
        observer.disconnect();
        target.click();
      }).observe(root, { subtree: true, childList: true, characterData: true });
    },
    { text, label },
  );
}

export const PHONE = { width: 390, height: 780 };
export const LAPTOP = { width: 1280, height: 800 };
