/** The chart, as Helm renders it. */

import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { ROOT, run } from "./process.js";

export const CHART = join(ROOT, "deploy/helm/naqsha");
export const EXAMPLE = join(ROOT, "deploy/helm/values-example.yaml");
export const TRIAL = join(CHART, "values-trial.yaml");

export async function render(valuesFile, overrides = {}) {
  const args = ["template", "naqsha", CHART, "--namespace", "agents", "-f", valuesFile, "-f", "-"];
  const text = await run("helm", args, { input: JSON.stringify(overrides) });
  const objects = parseAllDocuments(text, { version: "1.1" }).flatMap((it) => it.toJS() ?? []);
  const all = (kind) => objects.filter((it) => it.kind === kind);
  const get = (kind, name) => all(kind).find((it) => it.metadata.name === name);
  return { objects, all, get, pod: (name) => get("Deployment", `naqsha-${name}`).spec.template.spec };
}
