/** The fields that a new agent and an edited one share. */

import { t } from "i18next";
import { useState } from "react";
import { useRead } from "@/api/hooks";
import type { Agent } from "@/api/types";
import { optionsOf, SelectField, TextArea, TextField } from "@/ui/fields";

export const AGENT_FIELDS = ["name", "role", "model", "instructions"];

export function AgentFields({ agent }: { agent?: Agent }) {
  const models = useRead("server.diagnostics", {}).data?.models ?? [];
  const [model, setModel] = useState(agent?.model ?? "");
  // Its model stays a choice even if the operator has since removed it.
  const choices = [...new Set(["", agent?.model ?? "", ...models])];
  return (
    <>
      <TextField required name="name" label={t("common.name")} defaultValue={agent?.name} />
      <TextField name="role" label={t("agents.role")} hint={t("agents.roleHint")} defaultValue={agent?.role ?? ""} />
      <SelectField
        name="model"
        label={t("agents.model")}
        options={optionsOf(choices, (it) => it || t("common.default"))}
        value={model}
        onChange={({ target }) => setModel(target.value)}
      />
      <TextArea
        name="instructions"
        label={t("agents.instructions")}
        hint={t("agents.instructionsHint")}
        defaultValue={agent?.instructions ?? ""}
      />
    </>
  );
}
