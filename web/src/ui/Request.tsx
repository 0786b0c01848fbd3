/** What a run asks of a person: answers, leave to quit plan mode, leave for a blocked call, a review, or a policy's change. */

import { t } from "i18next";
import { Eye, LogOut, MessageCircleQuestion, Scale, ShieldAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNames, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import { Store } from "@/api/store";
import type { Approval, EventOf } from "@/api/types";
import { ApproveButton } from "./ApproveButton";
import { Badge } from "./Badge";
import { allowLabel, BlockedCall, titleOfCall } from "./BlockedCall";
import { Button } from "./Button";
import { useRunDiff } from "./Changes";
import { ExactText } from "./ExactText";
import { isolate } from "./format";
import { PolicyRequest } from "./PolicyRequest";
import { Answers, QuestionForm } from "./Questions";
import { RejectDialog } from "./RejectDialog";
import { StepReview } from "./StepReview";
import { useAction } from "./Toast";
import { useUnsent } from "./unsent";

type Matter = EventOf<"approval_opened"> | Approval;
type Settled = EventOf<"approval_settled"> | Approval;

const ICONS = {
  question: MessageCircleQuestion,
  plan_exit: LogOut,
  tool_call: ShieldAlert,
  step_review: Eye,
  policy: Scale,
};

/** The id of the blocked call that the overlay has open, which a transcript then does not repeat. */
export const callInOverlay = new Store<string | undefined>(undefined);

export function titleOf(matter: Matter) {
  if (matter.kind === "tool_call") return titleOfCall(matter);
  return t([matter.kind === "policy" ? `policy.asked.${matter.change}` : `request.${matter.kind}`, "request.unknown"]);
}

interface Props {
  id: string;
  matter: Matter;
  settled?: Settled;
  /** Where it comes from, when it is shown away from its conversation. */
  origin?: ReactNode;
}

export function Request({ id, matter, settled, origin }: Props) {
  const canDecide = useCan().decide;
  if (matter.kind === "plan") return null;
  if (!Object.hasOwn(ICONS, matter.kind)) return <UnknownRequest settled={settled} origin={origin} />;
  const Icon = ICONS[matter.kind];
  const title = titleOf(matter);

  return (
    <div className="request card padded stack" role="group" aria-label={title} data-tone={settled ? undefined : "warn"}>
      <div className="row wrap">
        <span className="toned">
          <Icon />
        </span>
        <strong className="grow">{title}</strong>
        {settled ? <Outcome settled={settled} /> : origin}
      </div>
      {matter.kind === "plan_exit" && <ExactText text={matter.summary ?? t("request.noSummary")} />}
      {matter.kind === "tool_call" && <BlockedCall call={matter} />}
      {matter.kind === "policy" && <PolicyRequest matter={matter} isWaiting={!settled} />}
      {matter.kind === "step_review" && !settled && <StepReview request={matter} />}
      {matter.kind === "question" && settled && (
        <Answers questions={matter.questions} answers={settled.status === "answered" ? settled.answers : []} />
      )}
      {matter.kind === "question" && !settled && <QuestionForm id={id} questions={matter.questions} />}
      {matter.kind !== "question" && !settled && canDecide && <Decision id={id} matter={matter} />}
      {!settled && !canDecide && <p className="muted">{t("request.cannotDecide")}</p>}
      {settled?.status === "rejected" && settled.reason && <p dir="auto">{settled.reason}</p>}
    </div>
  );
}

/** A kind of request that a later release has added. It has no buttons, since this page cannot show what is asked. */
function UnknownRequest({ settled, origin }: Pick<Props, "settled" | "origin">) {
  return (
    <div className="request card padded stack" role="group" aria-label={t("request.unknown")}>
      <div className="row wrap">
        <strong className="grow">{t("request.unknown")}</strong>
        {settled ? <Outcome settled={settled} /> : origin}
      </div>
      {!settled && <p className="muted">{t("request.unknownHint")}</p>}
    </div>
  );
}

export function Outcome({ settled }: { settled: Settled }) {
  const name = useNames().member("decided_by" in settled ? settled.decided_by : undefined);
  const isGranted = settled.status === "approved" || settled.status === "answered";
  const outcome = t(`request.status.${settled.status}`);
  return <Badge tone={isGranted ? "good" : "neutral"}>{name ? `${outcome} · ${isolate(name)}` : outcome}</Badge>;
}

function Decision({ id, matter }: { id: string; matter: Exclude<Matter, { kind: "plan" | "question" }> }) {
  const { kind } = matter;
  const { unsent, set, send } = useUnsent(id);
  const [isRejecting, setRejecting] = useState(false);
  const approve = useAction("approval.decide");
  const reject = useWrite("approval.decide");
  const isReview = kind === "step_review";
  const hasDiff = useRunDiff(matter.run_id ?? "", isReview).data !== undefined;
  const [yes, no] =
    kind === "tool_call" ? [allowLabel(matter), t("request.deny")] : [t("request.approve"), t("request.reject")];

  // Someone who has only opened the dialog must still hear that the request went the other way.
  const openDialog = () => {
    set({ reason: unsent?.reason ?? "" });
    setRejecting(true);
  };
  const closeDialog = () => {
    if (!unsent?.reason) set(undefined);
    setRejecting(false);
  };
  // `useAction` shows a refusal.
  const sendApproval = () =>
    void send(() => approve.mutateAsync({ approval_id: id, kind, decision: "approve" })).catch(() => {});

  return (
    <div className="actions">
      <Button onClick={openDialog}>{no}</Button>
      <ApproveButton
        subject={`${id} ${hasDiff}`}
        disabled={isReview && !hasDiff}
        busy={approve.isPending}
        onClick={sendApproval}
      >
        {yes}
      </ApproveButton>
      {isRejecting && (
        <RejectDialog
          title={titleOf(matter)}
          action={no}
          hint={t(
            kind === "policy" ? "policy.reasonHint" : isReview ? "request.reviewReasonHint" : "request.reasonHint",
          )}
          change={reject}
          typed={unsent?.reason}
          onType={(reason) => set({ reason })}
          onReject={(reason) => send(() => reject.mutateAsync({ approval_id: id, kind, decision: "reject", reason }))}
          onDiscard={() => set(undefined)}
          onClose={closeDialog}
        />
      )}
    </div>
  );
}
