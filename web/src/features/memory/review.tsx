/** What a person can do to a fact or a policy. The dialogs live above the lists, whose rows come and go. */

import { t } from "i18next";
import { Check, Pencil, Trash2, Undo2 } from "lucide-react";
import { createContext, type ReactNode, use, useState } from "react";
import { useCan } from "@/api/session";
import type { Fact, Policy } from "@/api/types";
import { ApproveButton } from "@/ui/ApproveButton";
import { Button, IconButton } from "@/ui/Button";
import { useAction } from "@/ui/Toast";
import { DeleteDialog } from "./DeleteDialog";
import { FactDialog } from "./FactDialog";
import { PolicyDialog } from "./PolicyDialog";
import { RunCheckDialog } from "./RunCheckDialog";

/** The item is as it was when its dialog opened. */
type Review = { action: "edit" | "delete"; item: Fact | Policy } | { action: "runCheck"; item: Policy };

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
  if (action === "runCheck") return <RunCheckDialog policy={item} onClose={onClose} />;
  if (action === "delete") return <DeleteDialog item={item} onClose={onClose} />;
  return "rule" in item ? (
    <PolicyDialog opened={item} onClose={onClose} />
  ) : (
    <FactDialog opened={item} onClose={onClose} />
  );
}

export function ReviewButtons({ item }: { item: Fact | Policy }) {
  const open = use(OpenReview);
  if (!useCan().write) return null;
  return (
    <div className="row wrap review-buttons">
      {"rule" in item ? <PolicyButtons policy={item} /> : <FactButtons fact={item} />}
      <IconButton icon={Pencil} label={t("common.edit")} onClick={() => open({ action: "edit", item })} />
      <IconButton icon={Trash2} label={t("common.delete")} onClick={() => open({ action: "delete", item })} />
    </div>
  );
}

function FactButtons({ fact: { id, version, sources, stale, superseded_at } }: { fact: Fact }) {
  const restore = useAction("memory_fact.restore");
  const update = useAction("memory_fact.update");
  if (superseded_at) {
    return (
      <Button variant="quiet" icon={Undo2} busy={restore.isPending} onClick={() => restore.mutate({ fact_id: id })}>
        {t("fact.restore")}
      </Button>
    );
  }
  if (!stale) return null;
  const pinAnew = () => update.mutate({ fact_id: id, version, sources: sources.map((it) => it.path) });
  return (
    <Button variant="quiet" icon={Check} title={t("fact.stillHoldsHint")} busy={update.isPending} onClick={pinAnew}>
      {t("fact.stillHolds")}
    </Button>
  );
}

function PolicyButtons({ policy }: { policy: Policy }) {
  const { id, version, active, check, check_active, requests } = policy;
  const open = use(OpenReview);
  const canDecide = useCan().decide;
  const update = useAction("memory_policy.update");
  const changing = (fields: { active?: boolean; check_active?: boolean }) =>
    ({
      variant: "quiet",
      busy: update.isPending,
      onClick: () => update.mutate({ policy_id: id, version, ...fields }),
    }) as const;
  // An activation that an agent has asked for is decided on its request, which any change here would withdraw.
  const isAsked = requests.some((it) => it.change === "activate");

  return (
    <>
      {active && check && !check_active && !isAsked && canDecide && (
        <Button variant="quiet" onClick={() => open({ action: "runCheck", item: policy })}>
          {t("policy.runCheck")}
        </Button>
      )}
      {check_active && <Button {...changing({ check_active: false })}>{t("policy.stopCheck")}</Button>}
      {active && <Button {...changing({ active: false })}>{t("memory.deactivate")}</Button>}
      {!active && !isAsked && (
        <ApproveButton subject={`${id} ${version}`} {...changing({ active: true })}>
          {t("memory.activate")}
        </ApproveButton>
      )}
    </>
  );
}
