/** A step's finished work, as the person who reviews it has to see it. */

import { t } from "i18next";
import { usePolledPlan } from "@/api/hooks";
import { RunChanges } from "./Changes";
import { EvidenceDetails, isGathering } from "./Evidence";
import { ExactText } from "./ExactText";
import { Fold } from "./Fold";
import { spellOutProse } from "./spelling";

interface Props {
  request: { plan_id: string; key: string; title: string; run_id?: string | null };
}

export function StepReview({ request: { plan_id, key, title, run_id } }: Props) {
  const plan = usePolledPlan(plan_id, ({ nodes }) =>
    nodes.some((it) => it.key === key && isGathering(it.evidence)),
  ).data;
  const node = plan?.nodes.find((it) => it.key === key);

  return (
    <div className="stack tight">
      <p className="row wrap">
        <strong dir="auto">{spellOutProse(title)}</strong>
        <code className="muted">{key}</code>
      </p>
      {node && (
        <Fold summary={t("run.asked")}>
          <ExactText text={node.description} />
        </Fold>
      )}
      {node?.evidence && <EvidenceDetails evidence={node.evidence} />}
      {run_id && <RunChanges runId={run_id} toApprove />}
    </div>
  );
}
