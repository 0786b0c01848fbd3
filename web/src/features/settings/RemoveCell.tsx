import { t } from "i18next";
import { Trash2 } from "lucide-react";
import { useCan } from "@/api/session";
import { IconButton } from "@/ui/Button";

/** The last cell of a row that an admin may remove. */
export function RemoveCell({ busy, onRemove }: { busy?: boolean; onRemove: () => void }) {
  const isAdmin = useCan().configure;
  return <td>{isAdmin && <IconButton icon={Trash2} label={t("common.remove")} busy={busy} onClick={onRemove} />}</td>;
}
