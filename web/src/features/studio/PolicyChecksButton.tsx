import { t } from "i18next";
import { Scale } from "lucide-react";
import { useState } from "react";
import type { Plan } from "@/api/types";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { PolicyCheckList } from "@/ui/PolicyChecks";

/** Tells the approver of the policies' checks even while a step's panel has taken the overview's place. */
export function PolicyChecksButton({ plan }: { plan: Plan }) {
  const [isOpen, setOpen] = useState(false);
  const count = plan.policy_checks?.length ?? 0;
  if (count === 0) return null;
  return (
    <>
      <Button variant="quiet" icon={Scale} onClick={() => setOpen(true)}>
        {t("policy.checkCount", { count })}
      </Button>
      {isOpen && (
        <Dialog title={t("policy.checks")} onClose={() => setOpen(false)}>
          <p className="muted">{t("policy.checksHint")}</p>
          <PolicyCheckList plan={plan} />
        </Dialog>
      )}
    </>
  );
}
