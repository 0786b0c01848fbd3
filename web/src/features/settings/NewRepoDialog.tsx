import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import { FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { PoolField } from "./PoolField";
import { Untried } from "./Untried";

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
  if (add.data?.warning) {
    const title = t("repos.untriedTitle", { name: isolate(add.data.name) });
    return <Untried title={title} warning={add.data.warning} onClose={onClose} />;
  }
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
