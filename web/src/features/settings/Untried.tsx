import { t } from "i18next";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Remark } from "@/ui/Remark";
import { Callout } from "@/ui/states";

/** Why a runner could not try a repository. Only the reply to the change has this, so it stays until it is closed. */
export function Untried({ title, warning, onClose }: { title: string; warning: string; onClose: () => void }) {
  return (
    <Dialog holdsInput title={title} onClose={onClose}>
      <div role="alert">
        <Callout tone="warn">
          <Remark text={warning} />
        </Callout>
      </div>
      <p>{t("repos.untriedHint")}</p>
      <div className="actions">
        <Button variant="primary" onClick={onClose}>
          {t("repos.understood")}
        </Button>
      </div>
    </Dialog>
  );
}
