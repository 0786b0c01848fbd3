/** A real OpenID provider on loopback. Only its login page is ours, which takes an account's subject and no password. */

import { generateKeyPairSync, type KeyObject, sign } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Page } from "@playwright/test";
import Oidc, { type KoaContextWithOIDC } from "oidc-provider";

export const ADMIN_GROUP = "operators";
const CLIENT = { client_id: "naqsha", client_secret: "dummy" };
const LIFETIME_SECONDS = 3_600;
const LOGIN_PAGE = `<!doctype html><title>Provider</title><link rel="icon" href="data:,"><form method="post">
  <input name="subject" aria-label="Account"> <button>Continue</button> <button name="refuse">Refuse</button></form>`;

export interface Account {
  name: string;
  email?: string;
  groups: string[];
}

/** How an ID token is changed on its way out. It is signed again, unless `key` is null. */
export interface Alteration {
  claims?: object;
  key?: KeyObject | null;
}

export const newKey = () => generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey;

export class Provider {
  /** By subject. */
  readonly accounts = new Map<string, Account>();
  /** The parameters of each code that has been exchanged. */
  exchanges: Record<string, unknown>[] = [];
  alteration?: Alteration;
  isDown = false;
  private readonly key = newKey();
  private readonly server = createServer();

  static async start() {
    const provider = new Provider();
    await once(provider.server.listen(0, "127.0.0.1"), "listening");
    provider.register("http://127.0.0.1");
    return provider;
  }

  /** To a browser this is another site than 127.0.0.1, so cookies cross between sites as they do in production. */
  get issuer() {
    return `http://localhost:${(this.server.address() as AddressInfo).port}`;
  }

  settings = () => ({
    NAQSHA_OIDC_ISSUER: this.issuer,
    NAQSHA_OIDC_CLIENT_ID: CLIENT.client_id,
    NAQSHA_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    NAQSHA_OIDC_ADMIN_GROUPS: ADMIN_GROUP,
  });

  /** Makes the server at this address its one client. A server's port is known only after it has been told the issuer. */
  register(serverUrl: string) {
    const oidc = new Oidc(this.issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${serverUrl}/api/v1/oidc/callback`] }],
      jwks: { keys: [{ ...this.key.export({ format: "jwk" }), kid: "first" }] },
      cookies: { keys: ["dummy"] },
      pkce: { methods: ["S256"], required: () => true },
      features: { devInteractions: { enabled: false } },
      claims: { openid: ["sub"], profile: ["name", "email", "groups"] },
      conformIdTokenClaims: false,
      ttl: Object.fromEntries(
        ["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((it) => [it, LIFETIME_SECONDS]),
      ),
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...this.accounts.get(sub) }) }),
    });
    oidc.on("grant.success", (context: KoaContextWithOIDC) => {
      const body = context.body as { id_token: string };
      this.exchanges.push({ ...context.oidc.params });
      if (this.alteration) body.id_token = altered(body.id_token, { key: this.key, ...this.alteration });
    });
    const answer = oidc.callback();
    this.server.removeAllListeners("request").on("request", (request: IncomingMessage, response: ServerResponse) => {
      if (request.url?.startsWith("/interaction/")) void logIn(oidc, request, response);
      else if (this.isDown && request.url === "/token") request.socket.destroy();
      else void answer(request, response);
    });
  }

  /** Follows the page's link to the provider, which has forgotten whoever was there before. */
  async visit(page: Page) {
    await page.context().clearCookies({ domain: "localhost" });
    await page.locator('a[href^="/api/v1/oidc/start"]').click();
    await page.getByLabel("Account", { exact: true }).waitFor();
  }

  /** From the provider's page, goes back to the app as this account. */
  async answer(page: Page, subject: string, account: Account) {
    this.accounts.set(subject, account);
    await page.getByLabel("Account", { exact: true }).fill(subject);
    await page.getByRole("button", { name: "Continue" }).click();
    await page.waitForURL((url) => url.origin !== this.issuer && !url.pathname.startsWith("/api/"));
  }

  async signIn(page: Page, subject: string, account: Account) {
    await this.visit(page);
    await this.answer(page, subject, account);
  }

  reset() {
    this.exchanges = [];
    this.alteration = undefined;
    this.isDown = false;
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}

async function logIn(oidc: Oidc, request: IncomingMessage, response: ServerResponse) {
  if (request.method === "GET") return void response.setHeader("Content-Type", "text/html").end(LOGIN_PAGE);
  const form = new URLSearchParams(await text(request));
  if (form.has("refuse")) return oidc.interactionFinished(request, response, { error: "access_denied" });
  const accountId = form.get("subject")!;
  const grant = new oidc.Grant({ accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope("openid profile");
  await oidc.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

function altered(token: string, { claims, key }: Alteration) {
  const [header, payload] = token
    .split(".", 2)
    .map((it) => JSON.parse(Buffer.from(it, "base64url").toString()) as object);
  const parts = [key ? header : { alg: "none" }, { ...payload, ...claims }];
  const signed = parts.map((it) => Buffer.from(JSON.stringify(it)).toString("base64url")).join(".");
  return `${signed}.${key ? sign("sha256", Buffer.from(signed), key).toString("base64url") : ""}`;
}
