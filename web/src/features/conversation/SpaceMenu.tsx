/** Renames, archives and deletes a conversation. */

import { t } from "i18next";
import { Archive, ArchiveRestore, Ellipsis, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Space } from "@/api/types";
import { IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/fields";
import { isolate } from "@/ui/format";
import { Menu, MenuItem } from "@/ui/Menu";
import { useAction } from "@/ui/Toast";

interface Props {
  space: Space;
  onDeleted?: () => void;
}

export function SpaceMenu({ space, onDeleted }: Props) {
  const update = useAction("space.update");
  const [open, setOpen] = useState<"rename" | "delete">();
  const close = () => setOpen(undefined);
  if (!useCan().write) return null;
  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label={t("conversation.actions")} />}>
        <MenuItem icon={Pencil} label={t("conversation.rename")} onClick={() => setOpen("rename")} />
        {/* No list holds the log of a one-shot run, so there is nothing to archive it from. */}
        {!space.unattended && (
          <MenuItem
            icon={space.archived ? ArchiveRestore : Archive}
            label={t(space.archived ? "archive.restore" : "archive.action")}
            onClick={() => update.mutate({ space_id: space.id, archived: !space.archived })}
          />
        )}
        <MenuItem icon={Trash2} label={t("common.delete")} onClick={() => setOpen("delete")} />
      </Menu>
      {open === "rename" && <RenameDialog space={space} onClose={close} />}
      {open === "delete" && <DeleteDialog space={space} onDeleted={onDeleted} onClose={close} />}
    </>
  );
}

function RenameDialog({ space, onClose }: { space: Space; onClose: () => void }) {
  const update = useWrite("space.update");
  return (
    <FormDialog
      title={t("conversation.renameTitle")}
      action={t("common.save")}
      change={update}
      fields={["title"]}
      onSubmit={(values) => update.mutateAsync({ space_id: space.id, title: values.text("title") })}
      onClose={onClose}
    >
      <TextField required name="title" label={t("common.name")} defaultValue={space.title} />
    </FormDialog>
  );
}

function DeleteDialog({ space, onDeleted, onClose }: Props & { onClose: () => void }) {
  const isAdmin = useCan().configure;
  const remove = useWrite("space.delete", { onSuccess: onDeleted });
  return (
    <FormDialog
      danger
      title={t("common.deleteTitle", { name: isolate(space.title) })}
      action={t("common.delete")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ space_id: space.id })}
      onClose={onClose}
    >
      <p>{t("conversation.deleteHint")}</p>
      {!isAdmin && <p className="muted">{t("conversation.deleteOwnHint")}</p>}
    </FormDialog>
  );
}
