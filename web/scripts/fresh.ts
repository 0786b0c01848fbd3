/** Fails if something that is generated and committed is out of date, or if the first load has grown too large. */

import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { generateSchema, SCHEMA_FILE } from "./schema";

const MAX_FIRST_LOAD_BYTES = 300_000;

function filesOf(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((it) => it.isFile());
  const paths = entries.map((it) => join(it.parentPath, it.name));
  return new Map(paths.map((path) => [relative(folder, path), readFileSync(path)]));
}

async function freshBuild() {
  const outDir = mkdtempSync(join(tmpdir(), "naqsha-dist-"));
  try {
    await build({ logLevel: "warn", build: { outDir, emptyOutDir: true } });
    return filesOf(outDir);
  } finally {
    rmSync(outDir, { recursive: true });
  }
}

/** The scripts that the page names: its entry, and all that the entry imports at once. */
function firstLoadBytes(files: Map<string, Buffer>) {
  const scripts = [...String(files.get("index.html")).matchAll(/"\/(assets\/[^"]+\.js)"/g)];
  if (scripts.length === 0) throw new Error("index.html names no script");
  return scripts.reduce((sum, [, path]) => sum + gzipSync(files.get(path!)!).length, 0);
}

const [committed, built] = [filesOf("dist"), await freshBuild()];
const bytes = firstLoadBytes(built);
console.log(`The first load is ${Math.round(bytes / 1000)} KB of gzipped script.`);

const faults = [
  (committed.size !== built.size || [...built].some(([path, content]) => !committed.get(path)?.equals(content))) &&
    "web/dist is stale: run `npm run build`",
  readFileSync(SCHEMA_FILE, "utf8") !== (await generateSchema()) && "the API's types are stale: run `npm run client`",
  bytes >= MAX_FIRST_LOAD_BYTES && `the first load must stay under ${MAX_FIRST_LOAD_BYTES / 1000} KB`,
].filter(Boolean);

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
