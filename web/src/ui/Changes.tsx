/** What has changed in git, file by file. */

import { t } from "i18next";
import { useList, useNames } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { DiffCount, DiffLines } from "./Diff";
import { Fold } from "./Fold";
import { Section } from "./layout";
import { splitPatch } from "./patch";
import { Loaded } from "./states";

const MAX_OPEN_LINES = 200;

/** Of one step, or without a key, of the whole plan. */
export function PlanChanges({ planId, stepKey, hint }: { planId: string; stepKey?: string; hint?: string }) {
  return (
    <Section title={t("changes.title")} hint={hint}>
      <Loaded query={useList("plan.diff", { plan_id: planId, key: stepKey })}>
        {(diffs) => <Files diffs={diffs} />}
      </Loaded>
    </Section>
  );
}

export function RunChanges({ runId }: { runId: string }) {
  return <Loaded query={useList("run.diff", { run_id: runId })}>{(diffs) => <Files diffs={diffs} />}</Loaded>;
}

function Files({ diffs }: { diffs: Schemas["Diff"][] }) {
  const names = useNames();
  const files = diffs.flatMap(({ repo_id, patch }) =>
    splitPatch(patch).map((file) =>
      diffs.length > 1 ? { ...file, path: `${names.repo(repo_id)}/${file.path}` } : file,
    ),
  );
  return (
    <div>
      {files.map(({ path, lines }, index) => {
        const summary = (
          <>
            <code className="truncate">{path}</code> <DiffCount lines={lines} />
          </>
        );
        return (
          <Fold key={index} open={files.length === 1 && lines.length <= MAX_OPEN_LINES} summary={summary}>
            <DiffLines lines={lines} />
          </Fold>
        );
      })}
      {files.length === 0 && <p className="muted">{t("changes.none")}</p>}
      {diffs.some((it) => it.is_cut) && <p className="muted">{t("changes.cut")}</p>}
    </div>
  );
}
