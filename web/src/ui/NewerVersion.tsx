import { t } from "i18next";
import type { ReactNode } from "react";
import { ApproveButton } from "./ApproveButton";
import { Callout } from "./states";

interface Props {
  version: number;
  isSaving: boolean;
  onSaveOver: () => void;
  children: ReactNode;
}

/** Shows what has been stored since an edit began, and lets the person save theirs over exactly that. */
export function NewerVersion({ version, isSaving, onSaveOver, children }: Props) {
  return (
    <div role="group" aria-label={t("edit.newer")}>
      <Callout tone="warn">
        <div className="stack tight">
          <strong role="status">{t("edit.overtaken")}</strong>
          <div className="card padded">{children}</div>
          <p>{t("edit.overtakenHint")}</p>
          <div className="actions">
            <ApproveButton variant="plain" subject={String(version)} busy={isSaving} onClick={onSaveOver}>
              {t("edit.saveOver")}
            </ApproveButton>
          </div>
        </div>
      </Callout>
    </div>
  );
}
