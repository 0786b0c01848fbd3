import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import type { Plan } from "@/api/types";
import { FormDialog } from "./Dialog";

/** A failed plan can still be resumed, and so can still be given up. */
export const canBeCancelled = ({ status }: Plan) => status === "running" || status === "paused" || status === "failed";

export function CancelPlanDialog({ planId, onClose }: { planId: string; onClose: () => void }) {
  const cancel = useWrite("plan.cancel");
  return (
    <FormDialog
      danger
      title={t("plan.cancelTitle")}
      action={t("plan.cancel")}
      dismissal={t("plan.keep")}
      change={cancel}
      onSubmit={() => cancel.mutateAsync({ plan_id: planId })}
      onClose={onClose}
    >
      <p>{t("plan.cancelHint")}</p>
    </FormDialog>
  );
}
