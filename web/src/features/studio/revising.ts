/** Saves an edit: as the next revision of an open plan, or as an amendment to one that has been approved. */

import { useRead, useWrite } from "@/api/hooks";
import type { Plan } from "@/api/types";
import { markEdited } from "@/ui/beforeApproval";
import { isAmendable, isOpen, type Node, nodesOf } from "./edits";

/** The revision that an edit is made on. A waiting amendment is one, so that edits add up until they are approved. */
export function useLatest(plan: Plan) {
  const revision = plan.amendment?.revision;
  const amended = useRead(
    "plan.get",
    { plan_id: plan.id, revision },
    { enabled: revision !== undefined, keepPrevious: true },
  );
  return revision === undefined ? plan : amended.data?.revision === revision ? amended.data : undefined;
}

export function useRevising(plan: Plan, onAmended?: (revision: number) => void) {
  const latest = useLatest(plan);
  const revise = useWrite("plan.revise", {
    onSuccess: ({ revision }, edited) => markEdited(plan.id, edited.revision, revision),
  });
  const amend = useWrite("plan.amend", { onSuccess: ({ amendment }) => amendment && onAmended?.(amendment.revision) });
  const { revision } = latest ?? plan;
  const edited = { plan_id: plan.id, revision };

  return {
    revision,
    nodes: nodesOf(latest ?? plan),
    isAmendment: !isOpen(plan),
    canSave: !!latest && (isOpen(plan) || isAmendable(plan)),
    change: isOpen(plan) ? revise : amend,
    saveGoal: (goal: string) => revise.mutateAsync({ ...edited, goal }),
    saveNodes: (nodes: Node[], reason?: string) =>
      isOpen(plan) ? revise.mutateAsync({ ...edited, nodes }) : amend.mutateAsync({ ...edited, nodes, reason }),
  };
}
