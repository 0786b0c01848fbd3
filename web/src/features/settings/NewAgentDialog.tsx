import { t } from "i18next";
import { useRead, useWrite } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { optionsOf, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";

const ADAPTERS = ["harness", "claude_code"] as const;

export function NewAgentDialog({ onClose }: { onClose: () => void }) {
  const models = useRead("server.diagnostics", {}).data?.models ?? [];
  const create = useWrite("agent.create");
  const submit = (values: Values) =>
    create.mutateAsync({
      name: values.text("name"),
      role: values.optional("role"),
      adapter: values.choice<Schemas["Adapter"]>("adapter"),
      model: values.optional("model"),
    });
  return (
    <FormDialog
      title={t("agents.create")}
      action={t("common.create")}
      change={create}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField required name="name" label={t("common.name")} />
      <TextField name="role" label={t("agents.role")} hint={t("agents.roleHint")} />
      <SelectField
        name="adapter"
        label={t("agents.adapter")}
        options={optionsOf(ADAPTERS, (it) => t(`agents.adapters.${it}`))}
      />
      <SelectField
        name="model"
        label={t("agents.model")}
        options={optionsOf(["", ...models], (it) => it || t("common.default"))}
      />
    </FormDialog>
  );
}
