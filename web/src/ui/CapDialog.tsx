import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import type { Plan } from "@/api/types";
import { FormDialog } from "./Dialog";
import { DOLLARS, TextField } from "./fields";

export function CapDialog({ plan, onClose }: { plan: Plan; onClose: () => void }) {
  const setCap = useWrite("plan.set_cap");
  return (
    <FormDialog
      title={t("studio.changeCap")}
      action={t("common.save")}
      change={setCap}
      onSubmit={(values) => setCap.mutateAsync({ plan_id: plan.id, max_cost_usd: values.number("cap") ?? null })}
      onClose={onClose}
    >
      <TextField
        name="cap"
        label={t("studio.cap")}
        hint={t("studio.capHint")}
        defaultValue={plan.max_cost_usd ?? ""}
        {...DOLLARS}
      />
    </FormDialog>
  );
}
