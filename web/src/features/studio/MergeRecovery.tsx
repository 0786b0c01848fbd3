/** The ways on from a final merge that has failed. Only its checks or its findings can be overruled. */

import { t } from "i18next";
import { useState } from "react";
import { hasStatus } from "@/api/client";
import { useRead, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/Button";
import { RunChanges, useRunDiff } from "@/ui/Changes";
import { FormDialog } from "@/ui/Dialog";
import { Section } from "@/ui/layout";
import { Callout, Loaded } from "@/ui/states";
import { showError, useAction } from "@/ui/Toast";
import { Ending } from "@/ui/Transcript";

const WORDS = {
  check_failed: { action: "studio.publishAnyway", title: "studio.publishTitle", hint: "studio.publishHint" },
  withheld: { action: "studio.deliverAnyway", title: "studio.deliverTitle", hint: "studio.deliverHint" },
} as const;

export function MergeRecovery({
  planId,
  merge: { run_id, outcome },
}: {
  planId: string;
  merge: Schemas["FailedMerge"];
}) {
  const canDecide = useCan().decide;
  const retry = useAction("ticket.retry");
  const [isAsking, setAsking] = useState(false);
  const canOverrule = outcome === "check_failed" || (outcome === "withheld" && canDecide);
  return (
    <>
      <Button variant="primary" busy={retry.isPending} onClick={() => retry.mutate({ plan_id: planId })}>
        {t("studio.retryMerge")}
      </Button>
      {canOverrule && <Button onClick={() => setAsking(true)}>{t(WORDS[outcome].action)}</Button>}
      {canOverrule && isAsking && (
        <OverruleDialog planId={planId} runId={run_id} outcome={outcome} onClose={() => setAsking(false)} />
      )}
    </>
  );
}

interface DialogProps {
  planId: string;
  runId: string;
  outcome: keyof typeof WORDS;
  onClose: () => void;
}

/** A push cannot be taken back, so this first shows what is wrong and all that would be pushed. */
function OverruleDialog({ planId, runId, outcome, onClose }: DialogProps) {
  // The dialog goes when another merge takes the place of its own, and the refusal must not go with it.
  const skip = useWrite("ticket.skip", { onError: (error) => hasStatus(error, 409) && showError(error) });
  const run = useRead("run.get", { run_id: runId });
  const diff = useRunDiff(runId);
  const isShown = !!run.data && !!diff.data;
  const words = WORDS[outcome];
  return (
    <FormDialog
      danger
      wide
      title={t(words.title)}
      action={t(words.action)}
      approves={`${runId} ${isShown}`}
      disabled={!isShown}
      change={skip}
      onSubmit={() => skip.mutateAsync({ plan_id: planId, run_id: runId, pass_findings: outcome === "withheld" })}
      onClose={onClose}
    >
      <Loaded query={run}>{(run) => <Ending ending={run} />}</Loaded>
      <Callout tone="warn">{t(words.hint)}</Callout>
      {diff.data?.length !== 0 && (
        <Section title={t("changes.title")}>
          <RunChanges runId={runId} toApprove />
        </Section>
      )}
    </FormDialog>
  );
}
