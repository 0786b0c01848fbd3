/** Editing and deleting facts and policies. The dialogs live above the lists, whose rows come and go. */

import { t } from "i18next";
import { Pencil, Trash2 } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { useCan } from "@/api/session";
import type { Fact, Policy } from "@/api/types";
import { ApproveButton } from "@/ui/ApproveButton";
import { Button, IconButton } from "@/ui/Button";
import { useAction } from "@/ui/Toast";
import { DeleteDialog, FactDialog, PolicyDialog } from "./dialogs";

/** The item is as it was when its dialog opened, so a save over a newer edit is refused. */
interface Review {
  action: "edit" | "delete";
  item: Fact | Policy;
}

const OpenReview = createContext<(review: Review) => void>(() => {});

export function ReviewDialogs({ children }: { children: ReactNode }) {
  const [review, setReview] = useState<Review>();
  return (
    <OpenReview value={setReview}>
      {children}
      {review && <ReviewDialog {...review} onClose={() => setReview(undefined)} />}
    </OpenReview>
  );
}

function ReviewDialog({ action, item, onClose }: Review & { onClose: () => void }) {
  if (action === "delete") return <DeleteDialog item={item} onClose={onClose} />;
  return "rule" in item ? (
    <PolicyDialog policy={item} onClose={onClose} />
  ) : (
    <FactDialog fact={item} onClose={onClose} />
  );
}

export function ReviewButtons({ item }: { item: Fact | Policy }) {
  const open = use(OpenReview);
  if (!useCan().write) return null;
  return (
    <div className="row review-buttons">
      {"rule" in item && <ActiveToggle policy={item} />}
      <IconButton icon={Pencil} label={t("common.edit")} onClick={() => open({ action: "edit", item })} />
      <IconButton icon={Trash2} label={t("common.delete")} onClick={() => open({ action: "delete", item })} />
    </div>
  );
}

function ActiveToggle({ policy: { id, version, active } }: { policy: Policy }) {
  const update = useAction("memory_policy.update");
  const toggle = {
    variant: "quiet",
    busy: update.isPending,
    onClick: () => update.mutate({ policy_id: id, version, active: !active }),
  } as const;
  if (active) return <Button {...toggle}>{t("memory.deactivate")}</Button>;
  // To activate a policy that an agent has proposed is to approve it.
  return (
    <ApproveButton subject={`${id} ${version}`} {...toggle}>
      {t("memory.activate")}
    </ApproveButton>
  );
}
