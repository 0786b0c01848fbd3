/** Keys that are made for one test. Each has its private `text`, and the options with which git trusts it. */

import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { file, folder, run } from "./process.js";

export async function newSshKey(email) {
  const path = join(folder("keys"), "ssh");
  await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", path]);
  const signers = file("keys/signers", `${email} ${readFileSync(`${path}.pub`, "utf8")}`);
  return { text: readFileSync(path, "utf8"), trust: ["-c", `gpg.ssh.allowedSignersFile=${signers}`] };
}

/** It goes in the keyring of the tests' own home, where git finds it. */
export async function newOpenPgpKey(email) {
  chmodSync(folder("home/.gnupg"), 0o700);
  await run("gpg", ["--batch", "--passphrase", "", "--quick-generate-key", email, "ed25519", "sign"]);
  const text = await run("gpg", ["--batch", "--armor", "--export-secret-keys", email]);
  await run("gpgconf", ["--kill", "gpg-agent"]);
  return { text, trust: [] };
}
