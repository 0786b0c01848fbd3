import { t } from "i18next";
import { Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import type { Channel } from "@/api/types";
import { IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { isolate } from "@/ui/format";
import { Switch } from "@/ui/Switch";
import { useAction } from "@/ui/Toast";
import { ChannelDialog } from "./ChannelDialog";

interface Props {
  channel: Channel;
  onDeleted?: () => void;
}

export function ChannelControls({ channel, onDeleted }: Props) {
  const save = useAction("channel.save", { queue: channel.id });
  const [dialog, setDialog] = useState<"edit" | "delete">();
  const close = () => setDialog(undefined);
  const { name, to, topics, enabled } = channel;

  return (
    <div className="row">
      <Switch
        label={t("common.enabled")}
        checked={save.isPending ? !!save.variables.enabled : enabled}
        onChange={(enabled) => save.mutate({ name, to, topics, enabled })}
      />
      <IconButton icon={Pencil} label={t("channels.edit")} onClick={() => setDialog("edit")} />
      <IconButton icon={Trash2} label={t("common.delete")} onClick={() => setDialog("delete")} />
      {dialog === "edit" && <ChannelDialog channel={channel} onClose={close} />}
      {dialog === "delete" && <DeleteDialog channel={channel} onDeleted={onDeleted} onClose={close} />}
    </div>
  );
}

function DeleteDialog({ channel, onDeleted, onClose }: Props & { onClose: () => void }) {
  const remove = useWrite("channel.delete", { onSuccess: onDeleted });
  return (
    <FormDialog
      danger
      title={t("common.deleteTitle", { name: isolate(channel.name) })}
      action={t("common.delete")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ channel_id: channel.id })}
      onClose={onClose}
    >
      <p>{t("channels.deleteHint")}</p>
    </FormDialog>
  );
}
