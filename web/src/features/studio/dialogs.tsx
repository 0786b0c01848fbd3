/** The small dialogs that edit a plan, and what they share with the step's. */

import { t } from "i18next";
import { useState } from "react";
import type { Plan } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { TextArea } from "@/ui/fields";
import { removeNode } from "@/ui/flow/edits";
import { Callout } from "@/ui/states";
import { indexIn, isAmendable, isOpen, type Place } from "./edits";
import { FieldChange, FieldChanges } from "./NodeChanges";
import { useRevising } from "./revising";

interface Props {
  plan: Plan;
  onClose: () => void;
}

export function GoalDialog({ plan, onClose }: Props) {
  const { revision, change, saveGoal } = useRevising(plan);
  const [opened] = useState(plan);
  const submit = (goal: string) => (goal === opened.goal.trim() ? undefined : saveGoal(goal));
  return (
    <FormDialog
      title={t("studio.editGoal")}
      action={t("studio.saveRevision")}
      disabled={!isOpen(plan)}
      change={change}
      onSubmit={(values) => submit(values.text("goal"))}
      onClose={onClose}
    >
      <TextArea required name="goal" label={t("panel.goal")} defaultValue={opened.goal} />
      {!isOpen(plan) && <MovedOnNote plan={plan} />}
      {isOpen(plan) && revision !== opened.revision && (
        <div className="stack tight" role="status">
          <Callout tone="warn">{t("studio.editOvertaken", { revision })}</Callout>
          <FieldChange name={t("comparison.changed")} before={opened.goal} after={plan.goal} />
        </div>
      )}
    </FormDialog>
  );
}

export function RemoveStepDialog({
  plan,
  opened,
  onAmended,
  onClose,
}: Props & { opened: Place; onAmended: (revision: number) => void }) {
  const { revision, nodes, isAmendment, canSave, change, saveNodes } = useRevising(plan, onAmended);
  const index = indexIn(nodes, opened);
  return (
    <FormDialog
      danger
      title={t("studio.removeStep")}
      action={t(isAmendment ? "amendment.propose" : "common.remove")}
      disabled={!canSave || index < 0}
      change={change}
      onSubmit={(values) => saveNodes(removeNode(nodes, index), values.optional("reason"))}
      onClose={onClose}
    >
      <strong dir="auto">{opened.node.title}</strong>
      <p className="muted">{t("studio.removeStepHint")}</p>
      <EndedNote plan={plan} />
      {index < 0 ? (
        <Callout tone="warn">{t("studio.alreadyRemoved", { revision })}</Callout>
      ) : (
        <FieldChanges before={opened.node} after={nodes[index]} />
      )}
      {isAmendment && <AmendmentReason plan={plan} />}
    </FormDialog>
  );
}

export function AmendmentReason({ plan }: { plan: Plan }) {
  return (
    <TextArea
      name="reason"
      rows={2}
      label={t("amendment.reason")}
      hint={t("amendment.reasonHint")}
      defaultValue={plan.amendment?.reason ?? ""}
    />
  );
}

/** Says why a dialog that is still open can no longer be submitted. */
export function MovedOnNote({ plan }: { plan: Plan }) {
  return (
    <div role="status">
      <Callout tone="warn">
        {t("studio.movedOn", { status: t(`state.${plan.status}`), revision: plan.revision })}
      </Callout>
    </div>
  );
}

export function EndedNote({ plan }: { plan: Plan }) {
  return isOpen(plan) || isAmendable(plan) ? null : <MovedOnNote plan={plan} />;
}
