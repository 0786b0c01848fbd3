/** All that the graph shows, as a table. */

import { t } from "i18next";
import { memo } from "react";
import { Badge } from "@/ui/Badge";
import { EvidenceBadges } from "@/ui/Evidence";
import { ExactText } from "@/ui/ExactText";
import { ExactCost } from "@/ui/format";
import { Table } from "@/ui/layout";
import { spellOutProse } from "@/ui/spelling";
import { Status } from "@/ui/Status";
import { Check } from "./Check";
import { CostRange } from "./ranges";
import { ReviewMark } from "./ReviewMark";
import type { Step } from "./steps";

export const StepList = memo(function StepList({
  steps,
  inFull,
  chosen,
  onChoose,
}: {
  steps: Step[];
  /** Each step has its description and its check too, for a screen with no room for a panel beside the list. */
  inFull: boolean;
  chosen?: Step;
  onChoose: (id: string) => void;
}) {
  const columns = (["step", "state", "dependsOn", "estimate", "cost"] as const).map((it) => t(`studio.${it}`));
  return (
    <div className="scroll studio-sheet">
      <Table label={t("studio.steps")} columns={columns}>
        {steps.map((step) => (
          <tr key={step.id} aria-current={step === chosen || undefined}>
            <th scope="row">
              <button type="button" className="step-link" dir="auto" onClick={() => onChoose(step.id)}>
                {spellOutProse(step.node.title) || step.id}
              </button>
              <div className="row wrap">
                <code className="muted">{step.node.key}</code>
                {step.critical >= 0 && <Badge tone="accent">{t("studio.criticalPath")}</Badge>}
                <ReviewMark node={step.node} />
                {step.node.evidence && <EvidenceBadges evidence={step.node.evidence} />}
                {step.violations.map(({ code }, index) => (
                  <Badge key={index} tone="bad">
                    {t(`violation.${code}`)}
                  </Badge>
                ))}
              </div>
              {inFull && (
                <div className="step-text stack tight">
                  <ExactText text={step.node.description} />
                  {step.node.check && <span className="caption">{t("studio.check")}</span>}
                  {step.node.check && <Check node={step.node} />}
                </div>
              )}
            </th>
            <td>
              <Status state={step.state} />
            </td>
            <td>{step.dependsOn.length > 0 ? <code>{step.dependsOn.join(", ")}</code> : t("common.none")}</td>
            <td>
              <CostRange range={step.estimate?.cost_usd} />
            </td>
            <td>{step.node.run_id && <ExactCost usd={step.node.cost_usd} />}</td>
          </tr>
        ))}
      </Table>
    </div>
  );
});
