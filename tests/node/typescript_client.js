// Builds examples/typescript on a client that is generated from a gateway's document, and does the whole job with it in
// Chromium, from another origin: typescript_client.js URL TOKEN PORT FOLDER. It prints what the page has shown.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";

const [url, token, port, folder] = process.argv.slice(2);
cpSync("../../examples/typescript", folder, { recursive: true });
symlinkSync(resolve("node_modules"), join(folder, "node_modules"));
for (const line of [
  `openapi-typescript ${url}/api/v1/openapi.json -o naqsha.d.ts`,
  "tsc --noEmit --strict --target es2022 --module preserve --types openapi-fetch app.ts",
  "esbuild app.ts --bundle --format=esm --outfile=app.js",
]) {
  const [program, ...args] = line.split(" ");
  execFileSync(resolve("node_modules/.bin", program), args, { cwd: folder, stdio: ["ignore", 2, 2] });
}

const site = createServer((request, response) => {
  const [file, type] = request.url === "/app.js" ? ["app.js", "text/javascript"] : ["index.html", "text/html"];
  response.setHeader("Content-Type", type).end(readFileSync(join(folder, file)));
});
await once(site.listen(port, "127.0.0.1"), "listening");
const browser = await chromium.launch({ executablePath: process.env.NAQSHA_CHROMIUM });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(`http://127.0.0.1:${port}`);
  for (const [label, text] of Object.entries({ Gateway: url, Token: token, Request: "Greet people" })) {
    await page.getByLabel(label).fill(text);
  }
  await page.getByRole("button", { name: "Plan it" }).click();
  await page.getByRole("button", { name: "Approve" }).click();
  await page.getByText("diff --git").waitFor();
  console.log(await page.getByRole("log").innerText());
} finally {
  await browser.close();
  site.close().closeAllConnections();
}
