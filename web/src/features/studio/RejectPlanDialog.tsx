import { t } from "i18next";
import { useRead, useWrite } from "@/api/hooks";
import type { Plan } from "@/api/types";
import { RejectDialog } from "@/ui/RejectDialog";
import { Callout } from "@/ui/states";
import { MovedOnNote } from "./dialogs";
import { isOpen } from "./edits";

interface Props {
  plan: Plan;
  /** The one that was shown when the dialog opened. */
  revision: number;
  isAmendment: boolean;
  onClose: () => void;
}

/** Rejects a plan or its amendment. If someone else gets there first, it says so and keeps the reason. */
export function RejectPlanDialog({ plan, revision, isAmendment, onClose }: Props) {
  const reject = useWrite("plan.reject");
  const mode = useRead("space.get", { space_id: plan.space_id }).data?.mode;
  const stillWaits = isAmendment
    ? plan.amendment?.revision === revision
    : plan.revision === revision && isOpen(plan) && plan.status !== "rejected";
  const isOvertaken = !stillWaits && !reject.isPending && !reject.isSuccess;
  const hint = isAmendment ? "amendment.rejectHint" : mode === "plan" ? "studio.rejectHint" : "studio.rejectHintLater";

  return (
    <RejectDialog
      title={t(isAmendment ? "amendment.rejectTitle" : "studio.rejectTitle")}
      action={t("request.reject")}
      hint={t(hint)}
      disabled={isOvertaken}
      change={reject}
      onReject={(reason) => reject.mutateAsync({ plan_id: plan.id, revision, reason })}
      onClose={onClose}
    >
      {isOvertaken && isAmendment && <Callout tone="warn">{t("amendment.noLongerWaits", { revision })}</Callout>}
      {isOvertaken && <MovedOnNote plan={plan} />}
    </RejectDialog>
  );
}
