/**
 * Has the library of Standard Webhooks verify each line of standard input, which is `{secret, headers, body}`,
 * and prints the type of each.
 */

import { createRequire } from "node:module";
import process from "node:process";
import { createInterface } from "node:readline";
import { URL } from "node:url";

const require = createRequire(new URL("../../node/package.json", import.meta.url));
const { Webhook } = require("standardwebhooks");

for await (const line of createInterface({ input: process.stdin })) {
  const { secret, headers, body } = JSON.parse(line);
  process.stdout.write(`${new Webhook(secret).verify(body, headers).type}\n`);
}
