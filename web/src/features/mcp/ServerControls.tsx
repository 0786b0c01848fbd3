import { t } from "i18next";
import { Pencil, RefreshCw, Trash2 } from "lucide-react";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import type { McpServer } from "@/api/types";
import { IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { isolate } from "@/ui/format";
import { useAction } from "@/ui/Toast";
import { ServerDialog } from "./ServerDialog";

export function ServerControls({ server, onRemoved }: { server: McpServer; onRemoved?: () => void }) {
  const { name } = server;
  const refresh = useAction("mcp_server.refresh");
  const remove = useWrite("mcp_server.delete", { onSuccess: onRemoved });
  const [dialog, setDialog] = useState<"edit" | "remove">();
  const close = () => {
    setDialog(undefined);
    remove.reset();
  };
  return (
    <div className="row row-controls">
      <IconButton
        icon={RefreshCw}
        label={t("mcp.refresh")}
        busy={refresh.isPending}
        onClick={() => refresh.mutate({ name })}
      />
      <IconButton icon={Pencil} label={t("mcp.edit")} onClick={() => setDialog("edit")} />
      <IconButton icon={Trash2} label={t("common.remove")} onClick={() => setDialog("remove")} />
      {dialog === "edit" && <ServerDialog server={server} onClose={close} />}
      {dialog === "remove" && (
        <FormDialog
          danger
          title={t("common.removeTitle", { name: isolate(name) })}
          action={t("common.remove")}
          change={remove}
          onSubmit={() => remove.mutateAsync({ name })}
          onClose={close}
        >
          <p>{t("mcp.removeHint")}</p>
        </FormDialog>
      )}
    </div>
  );
}
