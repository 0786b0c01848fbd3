import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import type { Policy } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { PolicyTerms } from "@/ui/PolicyTerms";

/** Lets a policy's check run. It names the version that it shows, so a command that has changed since is refused. */
export function RunCheckDialog({ policy, onClose }: { policy: Policy; onClose: () => void }) {
  const update = useWrite("memory_policy.update");
  const { id, version } = policy;
  return (
    <FormDialog
      title={t("policy.runCheckTitle")}
      action={t("policy.runCheck")}
      approves={`${id} ${version}`}
      change={update}
      onSubmit={() => update.mutateAsync({ policy_id: id, version, check_active: true })}
      onClose={onClose}
    >
      <PolicyTerms terms={policy} />
      <p className="muted">{t("policy.runCheckHint")}</p>
    </FormDialog>
  );
}
