import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import { Button } from "@/ui/Button";
import { Dialog, FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { Remark } from "@/ui/Remark";
import { Callout } from "@/ui/states";
import { PoolField } from "./PoolField";

const FIELDS = ["name", "url", "base_branch", "setup", "pool"];

export function NewRepoDialog({ onClose }: { onClose: () => void }) {
  const add = useWrite("repo.add");
  const submit = async (values: Values) => {
    const { warning } = await add.mutateAsync({
      name: values.text("name"),
      url: values.text("url"),
      base_branch: values.optional("base_branch"),
      setup: values.optional("setup"),
      pool: values.optional("pool"),
    });
    if (!warning) onClose();
  };
  if (add.data?.warning) return <Untried name={add.data.name} warning={add.data.warning} onClose={onClose} />;
  return (
    <FormDialog
      staysOpen
      title={t("repos.add")}
      action={t("common.add")}
      change={add}
      fields={FIELDS}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField required code name="name" label={t("common.name")} hint={t("repos.nameHint")} />
      <TextField required code name="url" label={t("repos.url")} hint={t("repos.urlHint")} />
      <TextField code name="base_branch" label={t("repos.baseBranch")} hint={t("repos.baseBranchHint")} />
      <TextField code name="setup" label={t("repos.setup")} hint={t("repos.setupHint")} />
      <PoolField />
      <p className="muted small">{t("repos.moreHint")}</p>
    </FormDialog>
  );
}

/** Only the reply to `repo.add` has the warning, so it stays until it is closed. */
function Untried({ name, warning, onClose }: { name: string; warning: string; onClose: () => void }) {
  return (
    <Dialog holdsInput title={t("repos.untriedTitle", { name: isolate(name) })} onClose={onClose}>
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
