/** Signing in at a real identity provider. People outlast a test, so each has subjects and groups of its own. */

import { createHash } from "node:crypto";
import type { Page } from "@playwright/test";
import type { Person, Schemas } from "@/api/types";
import { button, expect, field, link, region, row, submitDialog, test } from "../world";
import { ADMIN_GROUP, type Alteration, newKey, Provider } from "../world/provider";
import { type Server, startServer } from "../world/server";
import { Workspace } from "../world/workspace";

const wayIn = (page: Page) => link(page, "Sign in with your organisation");

/** Calls the API with the browser's session. */
const ask = (page: Page, server: Server, path: string, data: object = {}) =>
  page.request.post(`${server.url}/api/v1/${path}`, { headers: { "X-Naqsha-CSRF": "1" }, data });

const whoIs = async (page: Page, server: Server) => (await (await ask(page, server, "person.get")).json()) as Person;

async function workspaceFor(server: Server, roles: Record<string, Schemas["Role"]>) {
  const w = await Workspace.create(server);
  for (const [group, role] of Object.entries(roles)) await w.call("group.set", { group, role });
  return w;
}

async function signOut(page: Page) {
  await page.getByTitle("Account and appearance").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(wayIn(page)).toBeVisible();
}

test("the code flow uses PKCE, and ends at the page that was asked for, with the highest role of the groups", async ({
  page,
  stack: { server },
  provider,
}) => {
  const w = await workspaceFor(server, { "pkce-all": "viewer", "pkce-team": "member", "pkce-leads": "admin" });
  await page.goto(w.url("/settings/members?from=link"));
  const asked = page.waitForRequest(`${provider.issuer}/auth?*`);
  await provider.signIn(page, "pkce", { name: "Team engineer", groups: ["pkce-all", "pkce-team", "unmapped"] });

  await expect(page).toHaveURL(w.url("/settings/members?from=link"));
  await expect(row(region(page, "Members"), "Team engineer")).toContainText(/You\s*Member.*pkce-team/);
  await expect(button(page, "Add group")).toBeHidden();
  expect(await whoIs(page, server)).toMatchObject({ name: "Team engineer", server_admin: false });

  const verifier = provider.exchanges[0]!.code_verifier as string;
  expect(Object.fromEntries(new URL((await asked).url()).searchParams)).toMatchObject({
    response_type: "code",
    code_challenge_method: "S256",
    code_challenge: createHash("sha256").update(verifier).digest("base64url"),
    state: expect.stringMatching(/.{16}/),
    nonce: expect.stringMatching(/.{16}/),
  });
  expect(await page.evaluate(() => document.cookie)).toBe("");

  await signOut(page);
  expect((await ask(page, server, "person.get")).status()).toBe(401);
});

test("the admin group runs the server, for as long as the provider says that one is in it", async ({
  page,
  stack: { server },
  provider,
}) => {
  const w = await Workspace.create(server);
  await page.goto(w.url("/settings/audit?scope=server"));
  await provider.signIn(page, "operator", { name: "On call", groups: [ADMIN_GROUP] });
  expect(await whoIs(page, server)).toMatchObject({ server_admin: true });
  await expect(row(page, "On call")).toContainText("session.create");

  await signOut(page);
  await provider.signIn(page, "operator", { name: "On call", groups: [] });
  await expect(page.getByText("You are in no workspace")).toBeVisible();
  expect((await ask(page, server, "workspace.create", { name: "Mine" })).status()).toBe(403);
});

test("a person is their subject: a new email is the same person, and the same email is another", async ({
  page,
  stack: { server },
  provider,
}) => {
  const w = await workspaceFor(server, { subjects: "member" });
  const enter = async (subject: string, name: string, email: string) => {
    await page.goto(w.url());
    await provider.signIn(page, subject, { name, email, groups: ["subjects"] });
    const { user_id } = await whoIs(page, server);
    await signOut(page);
    return user_id;
  };
  const first = await enter("subject-1", "First", "desk@example.com");
  expect(await enter("subject-1", "Renamed", "moved@example.com")).toBe(first);
  const second = await enter("subject-2", "Successor", "moved@example.com");
  expect(second).not.toBe(first);
  expect((await w.call("member.list", {})).items).toMatchObject([
    { name: "operator" },
    { user_id: first, name: "Renamed" },
    { user_id: second, name: "Successor" },
  ]);
});

test("someone in no workspace is told so, comes in when a group gets a role, and is put out when it loses it", async ({
  page,
  w,
  provider,
  browser,
}) => {
  const newcomer = await browser.newPage();
  await newcomer.goto(w.url("/inbox"));
  await provider.signIn(newcomer, "newcomer", { name: "Newcomer", groups: [] });
  await expect(newcomer.getByText(/You are signed in as .Newcomer/)).toBeVisible();

  await page.goto(w.url("/settings/members"));
  await button(page, "Add group").click();
  await submitDialog(page, "Add", { Group: "new joiners" });
  await provider.signIn(newcomer, "newcomer", { name: "Newcomer", groups: ["new joiners"] });
  await expect(newcomer.getByText("Nothing is waiting for you")).toBeVisible();

  const group = row(region(page, "Groups"), "new joiners");
  await field(group, "Role").selectOption("Viewer");
  const member = row(region(page, "Members"), "Newcomer");
  await expect(member).toContainText(/Viewer.*new joiners/);
  await expect(field(member, "Role")).toBeHidden();

  await button(group, "Remove").click();
  await submitDialog(page, "Remove");
  await expect(member).toBeHidden();
  await expect(newcomer.getByText("You are in no workspace")).toBeVisible();
  await button(newcomer, "Sign out").click();
  await expect(wayIn(newcomer)).toBeVisible();
  await newcomer.close();
});

test("a session and its person's tokens lapse without a fresh sign-in, which reads the groups again", async ({
  page,
}) => {
  const provider = await Provider.start();
  const server = await startServer({ ...provider.settings(), NAQSHA_OIDC_SIGN_IN_SECONDS: "10" });
  try {
    provider.register(server.url);
    const w = await workspaceFor(server, { leads: "admin", everyone: "viewer" });
    await page.goto(w.url("/inbox"));
    await provider.signIn(page, "lead", { name: "Lead", groups: ["leads", "everyone"] });
    const made = await ask(page, server, `workspaces/${w.id}/token.create`, { scopes: ["read"] });
    const { token } = (await made.json()) as Schemas["NewToken"];
    expect(await w.statusFor(token)).toBe(200);

    await expect.poll(() => w.statusFor(token)).toBe(401);
    await expect(wayIn(page)).toBeVisible();

    await provider.signIn(page, "lead", { name: "Lead", groups: ["everyone"] });
    expect(await w.statusFor(token)).toBe(200);
    expect((await ask(page, server, `workspaces/${w.id}/audit.list`)).status()).toBe(403);
    await expect(page).toHaveURL(w.url("/inbox"));
  } finally {
    await page.goto("about:blank");
    await server.stop();
    provider.stop();
  }
});

const BAD_TOKENS: Record<string, () => Alteration> = {
  "has expired": () => ({ claims: { exp: Math.floor(Date.now() / 1000) - 3_600 } }),
  "is for another audience": () => ({ claims: { aud: "another-app" } }),
  "is unsigned": () => ({ key: null }),
  "is signed with another key": () => ({ key: newKey() }),
  "is from another issuer": () => ({ claims: { iss: "http://localhost/another" } }),
  "is for another sign-in": () => ({ claims: { nonce: "another" } }),
};

for (const [fault, alteration] of Object.entries(BAD_TOKENS)) {
  test(`an ID token that ${fault} is refused`, async ({ page, stack: { server }, provider }) => {
    const w = await workspaceFor(server, { [fault]: "admin" });
    const account = { name: "Holder", groups: [fault] };
    const subject = fault.replaceAll(" ", "-");
    await page.goto(w.url("/inbox"));
    provider.alteration = alteration();
    await provider.signIn(page, subject, account);
    await expect(page.getByRole("alert")).toContainText("could not be trusted");
    expect((await ask(page, server, "person.get")).status()).toBe(401);
    expect((await w.call("member.list", {})).items).toMatchObject([{ name: "operator" }]);

    // A token that goes the same way without the fault is taken, so it was the fault that was refused.
    provider.alteration = {};
    await provider.signIn(page, subject, account);
    await expect(page).toHaveURL(w.url("/inbox"));
    await expect(page.getByText("Nothing is waiting for you")).toBeVisible();
  });
}

test("a refusal, a sign-in from another browser and a provider that is away each say so", async ({
  page,
  stack: { server },
  provider,
}) => {
  const account = { name: "Unlucky", groups: [] };
  await page.goto(server.url);
  await provider.visit(page);
  await button(page, "Refuse").click();
  await expect(page.getByRole("alert")).toContainText("did not let you in");

  await provider.visit(page);
  await page.context().clearCookies({ domain: "127.0.0.1" });
  await provider.answer(page, "unlucky", account);
  await expect(page.getByRole("alert")).toContainText("began in another browser");

  provider.isDown = true;
  await provider.signIn(page, "unlucky", account);
  await expect(page.getByRole("alert")).toContainText("is not answering");
  expect((await ask(page, server, "person.get")).status()).toBe(401);

  await page.goto(`${server.url}/sign-in?error=Call+this+number`);
  await expect(wayIn(page)).toBeVisible();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a sign-in ends on this server, whatever its link asks for", async ({ page, stack: { server }, provider }) => {
  const { host } = new URL(provider.issuer);
  for (const next of [provider.issuer, `//${host}`, `/\\${host}`]) {
    await page.context().clearCookies();
    await page.goto(`${server.url}/api/v1/oidc/start?${new URLSearchParams({ next })}`);
    await provider.answer(page, "led-astray", { name: "Visitor", groups: [] });
    await expect(page).toHaveURL(`${server.url}/`);
  }
});
