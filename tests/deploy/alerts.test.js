/** The alerts, by promtool. services.test.js checks that their metrics are real. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { CHART, EXAMPLE, render } from "./world/chart.js";
import { file, ROOT, run } from "./world/process.js";

const RULES = join(CHART, "files/alerts.yaml");
const CASES = join(ROOT, "tests/deploy/alerts.yaml");
const read = (path) => readFileSync(path, "utf8");
const { rules } = parse(read(RULES)).groups[0];
const names = rules.map((it) => it.alert);

test("promtool accepts the rules, and the chart's copy, which keeps to its own namespace", async () => {
  const { spec } = (await render(EXAMPLE)).get("PrometheusRule", "naqsha");
  await run("promtool", ["check", "rules", RULES, file("rendered.json", JSON.stringify(spec))]);
  for (const { expr, annotations } of spec.groups[0].rules) {
    for (const selector of expr.match(/\b(naqsha_\w+|up)\b(\{.*?\})?/g)) assert.match(selector, /namespace="agents"/);
    assert.match(annotations.runbook_url, /^https:\/\/git.example.com\/.*#naqsha/);
  }
});

test("each alert fires in one case, and is quiet in another", async () => {
  await run("promtool", ["test", "rules", CASES]);
  const expected = parse(read(CASES)).tests.flatMap((it) => it.promql_expr_test.flatMap((it) => it.exp_samples));
  const fired = new Set(expected.map((it) => /alertname="(\w+)"/.exec(it.labels)[1]));
  assert.deepEqual([...fired].sort(), names.toSorted());
});

test("each alert links to its entry in the runbook", () => {
  assert.deepEqual(read(join(ROOT, "docs/runbook.md")).match(/(?<=^## )Naqsha\w+$/gm), names);
  for (const { alert, annotations } of rules) {
    assert.equal(annotations.runbook_url, `docs/runbook.md#${alert.toLowerCase()}`);
  }
});
