import { t } from "i18next";
import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Trigger } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { isolate } from "@/ui/format";
import { Switch } from "@/ui/Switch";
import { useAction } from "@/ui/Toast";
import { TriggerDialog } from "./TriggerDialog";

interface Props {
  trigger: Trigger;
  onDeleted?: () => void;
}

/** Anyone but an admin sees only whether it is enabled. */
export function TriggerControls({ trigger, onDeleted }: Props) {
  const isAdmin = useCan().configure;
  const save = useAction("trigger.save", { queue: trigger.id });
  const [dialog, setDialog] = useState<"edit" | "delete">();
  const close = () => setDialog(undefined);
  const { name, on, starts, enabled } = trigger;

  if (!isAdmin)
    return <Badge tone={enabled ? "good" : "neutral"}>{t(enabled ? "common.enabled" : "common.disabled")}</Badge>;
  return (
    <div className="row">
      <Switch
        label={t("common.enabled")}
        checked={save.isPending ? !!save.variables.enabled : enabled}
        onChange={(enabled) => save.mutate({ name, on, starts, enabled })}
      />
      <IconButton icon={Pencil} label={t("triggers.edit")} onClick={() => setDialog("edit")} />
      <IconButton icon={Trash2} label={t("common.delete")} onClick={() => setDialog("delete")} />
      {dialog === "edit" && <TriggerDialog trigger={trigger} onClose={close} />}
      {dialog === "delete" && <DeleteDialog trigger={trigger} onDeleted={onDeleted} onClose={close} />}
    </div>
  );
}

function DeleteDialog({ trigger, onDeleted, onClose }: Props & { onClose: () => void }) {
  const remove = useWrite("trigger.delete", { onSuccess: onDeleted });
  return (
    <FormDialog
      danger
      title={t("common.deleteTitle", { name: isolate(trigger.name) })}
      action={t("common.delete")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ trigger_id: trigger.id })}
      onClose={onClose}
    >
      <p>{t("triggers.deleteHint")}</p>
    </FormDialog>
  );
}
