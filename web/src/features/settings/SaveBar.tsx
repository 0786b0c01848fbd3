import { t } from "i18next";
import type { ReactNode } from "react";
import { Button } from "@/ui/Button";
import { Failure } from "@/ui/states";

interface Props {
  change: { isPending: boolean; isSuccess: boolean; error: Error | null };
  isDirty: boolean;
  children?: ReactNode;
}

/** The foot of a form that stays on its page. */
export function SaveBar({ change, isDirty, children }: Props) {
  return (
    <>
      <Failure error={change.error} />
      <div className="row">
        <Button type="submit" variant="primary" busy={change.isPending}>
          {t("common.save")}
        </Button>
        {children}
        <span className="muted" role="status">
          {change.isSuccess && !isDirty && t("common.saved")}
        </span>
      </div>
    </>
  );
}
