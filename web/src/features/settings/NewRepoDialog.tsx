import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import { FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { PoolField } from "./PoolField";

const FIELDS = ["name", "url", "base_branch", "setup", "pool"];

export function NewRepoDialog({ onClose }: { onClose: () => void }) {
  const add = useWrite("repo.add");
  const submit = (values: Values) =>
    add.mutateAsync({
      name: values.text("name"),
      url: values.text("url"),
      base_branch: values.optional("base_branch"),
      setup: values.optional("setup"),
      pool: values.optional("pool"),
    });
  return (
    <FormDialog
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
