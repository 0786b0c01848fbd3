/** The buttons that edit and remove an agent, with their dialogs. */

import { t } from "i18next";
import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Agent } from "@/api/types";
import { IconButton } from "@/ui/Button";
import { changedFields } from "@/ui/changedFields";
import { FormDialog } from "@/ui/Dialog";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { AGENT_FIELDS, AgentFields } from "./agentFields";

export function AgentControls({ agent }: { agent: Agent }) {
  const [open, setOpen] = useState<"edit" | "remove">();
  const close = () => setOpen(undefined);
  if (!useCan().configure) return null;
  return (
    <div className="row row-controls">
      <IconButton icon={Pencil} label={t("agents.edit")} onClick={() => setOpen("edit")} />
      <IconButton icon={Trash2} label={t("agents.remove")} onClick={() => setOpen("remove")} />
      {open === "edit" && <EditDialog agent={agent} onClose={close} />}
      {open === "remove" && <RemoveDialog agent={agent} onClose={close} />}
    </div>
  );
}

function EditDialog({ agent, onClose }: { agent: Agent; onClose: () => void }) {
  const update = useWrite("agent.update");
  // `agent` is read again after a refusal, and that must not change the form.
  const [opened] = useState(agent);
  const submit = (values: Values) => {
    const edited = {
      name: values.text("name"),
      role: values.optional("role") ?? null,
      model: values.optional("model") ?? null,
      instructions: values.optional("instructions") ?? null,
    };
    const before = { ...opened, instructions: opened.instructions?.trim() };
    return update.mutateAsync({ agent_id: agent.id, ...changedFields(before, edited) });
  };
  return (
    <FormDialog
      title={t("repos.editTitle", { name: isolate(opened.name) })}
      action={t("common.save")}
      change={update}
      fields={AGENT_FIELDS}
      onSubmit={submit}
      onClose={onClose}
    >
      <AgentFields agent={opened} />
      <p className="muted small">{t("agents.editHint")}</p>
    </FormDialog>
  );
}

function RemoveDialog({ agent, onClose }: { agent: Agent; onClose: () => void }) {
  const [, navigate] = useLocation();
  const remove = useWrite("agent.remove", { onSuccess: () => navigate("/settings/agents", { replace: true }) });
  return (
    <FormDialog
      danger
      title={t("common.removeTitle", { name: isolate(agent.name) })}
      action={t("common.remove")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ agent_id: agent.id })}
      onClose={onClose}
    >
      <p>{t("agents.removeHint")}</p>
    </FormDialog>
  );
}
