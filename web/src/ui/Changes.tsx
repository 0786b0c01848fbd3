/** What has changed in git, file by file. */

import { t } from "i18next";
import { useList, useNames } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { DiffCount, DiffLines } from "./Diff";
import { Fold } from "./Fold";
import { Section } from "./layout";
import { type FileChange, splitPatch } from "./patch";
import { spellOut } from "./spelling";
import { Loaded } from "./states";

const MAX_OPEN_LINES = 200;
/** Of work that a person is asked to approve, the files are open until they add up to this. */
const MAX_OPEN_LINES_TO_APPROVE = 2000;

/** Of one step, or without a key, of the whole plan. */
export function PlanChanges({ planId, stepKey, hint }: { planId: string; stepKey?: string; hint?: string }) {
  return (
    <Section title={t("changes.title")} hint={hint}>
      <Loaded query={useList("plan.diff", { plan_id: planId, key: stepKey })}>
        {(diffs) => <Diffs diffs={diffs} />}
      </Loaded>
    </Section>
  );
}

/** What a run has changed is fixed once it has ended. */
export const useRunDiff = (runId: string, enabled = true) => useList("run.diff", { run_id: runId }, { enabled });

export function RunChanges({ runId, toApprove }: { runId: string; toApprove?: boolean }) {
  return <Loaded query={useRunDiff(runId)}>{(diffs) => <Diffs diffs={diffs} toApprove={toApprove} />}</Loaded>;
}

function Diffs({ diffs, toApprove }: { diffs: Schemas["Diff"][]; toApprove?: boolean }) {
  const names = useNames();
  const files = diffs.flatMap(({ repo_id, patch }) =>
    splitPatch(patch).map((file) =>
      diffs.length > 1 ? { ...file, path: `${names.repo(repo_id)}/${file.path}` } : file,
    ),
  );
  // A patch that was cut has only the first of the files.
  const unshown = diffs.flatMap((it) => (it.is_cut ? it.files.slice(splitPatch(it.patch).length) : []));
  return (
    <div>
      <Files files={files} toApprove={toApprove} />
      {files.length === 0 && <p className="muted">{t("changes.none")}</p>}
      {diffs.some((it) => it.is_cut) && <p className="muted">{t("changes.cut")}</p>}
      {unshown.length > 0 && <code>{unshown.map((file) => spellOut(file.path)).join(", ")}</code>}
    </div>
  );
}

export function Files({ files, toApprove }: { files: FileChange[]; toApprove?: boolean }) {
  let room = toApprove ? MAX_OPEN_LINES_TO_APPROVE : files.length === 1 ? MAX_OPEN_LINES : -1;
  return files.map(({ path, lines }, index) => {
    const isOpen = lines.length <= room;
    if (isOpen) room -= lines.length;
    const summary = (
      <>
        <code className={toApprove ? undefined : "truncate"}>{spellOut(path)}</code> <DiffCount lines={lines} />
      </>
    );
    return (
      <Fold key={index} open={isOpen} summary={summary}>
        <DiffLines lines={lines} />
      </Fold>
    );
  });
}
