import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import type { Fact, Policy } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { useUnsavedEdit } from "@/ui/unsavedEdit";

export function DeleteDialog({ item, onClose }: { item: Fact | Policy; onClose: () => void }) {
  // An edit that was never saved holds the item's text too.
  const { discard } = useUnsavedEdit(item.id, {}, item.version);
  const deleteFact = useWrite("memory_fact.delete", { onSuccess: discard });
  const deletePolicy = useWrite("memory_policy.delete", { onSuccess: discard });
  const isPolicy = "rule" in item;
  return (
    <FormDialog
      danger
      title={t(isPolicy ? "memory.deletePolicy" : "memory.deleteFact")}
      action={t("common.delete")}
      change={isPolicy ? deletePolicy : deleteFact}
      onSubmit={() =>
        isPolicy ? deletePolicy.mutateAsync({ policy_id: item.id }) : deleteFact.mutateAsync({ fact_id: item.id })
      }
      onClose={onClose}
    >
      <p className="card padded verbatim" dir="auto">
        {isPolicy ? item.rule : item.content}
      </p>
      <p className="muted">{t(isPolicy ? "memory.deletePolicyHint" : "memory.deleteFactHint")}</p>
    </FormDialog>
  );
}
