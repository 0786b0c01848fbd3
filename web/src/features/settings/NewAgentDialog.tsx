import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { optionsOf, SelectField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { AGENT_FIELDS, AgentFields } from "./agentFields";

const ADAPTERS = ["harness", "claude_code"] as const;

export function NewAgentDialog({ onClose }: { onClose: () => void }) {
  const create = useWrite("agent.create");
  const submit = (values: Values) =>
    create.mutateAsync({
      name: values.text("name"),
      role: values.optional("role"),
      adapter: values.choice<Schemas["Adapter"]>("adapter"),
      model: values.optional("model"),
      instructions: values.optional("instructions"),
    });
  return (
    <FormDialog
      title={t("agents.create")}
      action={t("common.create")}
      change={create}
      fields={AGENT_FIELDS}
      onSubmit={submit}
      onClose={onClose}
    >
      <AgentFields />
      <SelectField
        name="adapter"
        label={t("agents.adapter")}
        options={optionsOf(ADAPTERS, (it) => t(`agents.adapters.${it}`))}
      />
    </FormDialog>
  );
}
