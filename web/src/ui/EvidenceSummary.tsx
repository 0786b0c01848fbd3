/** The evidence of a whole plan: one sentence, and a line for each step. */

import { t } from "i18next";
import { Link } from "wouter";
import type { Plan } from "@/api/types";
import { planPath } from "./address";
import { EvidenceBadges } from "./Evidence";
import { Fold } from "./Fold";

/** With more steps than this, the lines are folded. */
const MAX_OPEN_STEPS = 12;

export const hasEvidence = (plan: Plan) => plan.nodes.some((it) => it.evidence);

export function EvidenceSummary({ plan }: { plan: Plan }) {
  const steps = plan.nodes.flatMap(({ key, title, evidence }) => (evidence ? [{ key, title, evidence }] : []));
  const proven = steps.filter((it) => it.evidence.proof === "fails_without_change").length;
  return (
    <Fold open={steps.length <= MAX_OPEN_STEPS} summary={t("evidence.summary", { proven, count: steps.length })}>
      <ul className="evidence-steps">
        {steps.map(({ key, title, evidence }) => (
          <li key={key} className="row wrap">
            <Link dir="auto" href={planPath(plan.space_id, plan.id, key)}>
              {title}
            </Link>
            <EvidenceBadges evidence={evidence} />
          </li>
        ))}
      </ul>
    </Fold>
  );
}
