import { createHmac } from "node:crypto";

/** Posts a body that is signed as GitHub and Gitea sign theirs, and gives the status of the reply. */
export async function postSigned(url: string, secret: string, payload: object) {
  const body = JSON.stringify(payload);
  const signature = createHmac("sha256", secret).update(body).digest("hex");
  const headers = { "Content-Type": "application/json", "X-Hub-Signature-256": `sha256=${signature}` };
  return (await fetch(url, { method: "POST", headers, body })).status;
}
