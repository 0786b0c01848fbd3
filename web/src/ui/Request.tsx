/** What a run asks of a person: answers, leave to quit plan mode, or leave to make a blocked call. */

import { t } from "i18next";
import { LogOut, MessageCircleQuestion, ShieldAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useNames, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { EventOf } from "@/api/types";
import { Badge } from "./Badge";
import { Button } from "./Button";
import { ExactCode } from "./Code";
import { isolate } from "./format";
import { Markdown } from "./Markdown";
import { Answers, QuestionForm } from "./Questions";
import { RejectDialog } from "./RejectDialog";
import { Remark } from "./Remark";
import { Callout } from "./states";
import { useAction } from "./Toast";

type Without<Union, Keys extends PropertyKey> = Union extends unknown ? Omit<Union, Keys> : never;
type Matter = Without<EventOf<"approval_opened">, "type" | "seq" | "at" | "run_id" | "approval_id">;
type ToolCall = Extract<Matter, { kind: "tool_call" }>;
type Settled = EventOf<"approval_settled">;

const ICONS = { question: MessageCircleQuestion, plan_exit: LogOut, tool_call: ShieldAlert };

const isDelivery = (matter: Matter) => matter.kind === "tool_call" && matter.tool === "ask_to_deliver";

export const titleOf = (matter: Matter) =>
  isDelivery(matter) ? t("request.delivery") : t([`request.${matter.kind}`, "request.unknown"]);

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
      {matter.kind === "plan_exit" && <Markdown text={matter.summary ?? t("request.noSummary")} />}
      {matter.kind === "tool_call" && <BlockedCall call={matter} />}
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

function Outcome({ settled }: { settled: Settled }) {
  const name = useNames().member("decided_by" in settled ? settled.decided_by : undefined);
  const isGranted = settled.status === "approved" || settled.status === "answered";
  const outcome = t(`request.status.${settled.status}`);
  return <Badge tone={isGranted ? "good" : "neutral"}>{name ? `${outcome} · ${isolate(name)}` : outcome}</Badge>;
}

/** The hosts that a command asks for. Unlike the call itself, they stay allowed after it. */
function hostsOf(call: ToolCall) {
  const hosts = (call.arguments as { hosts?: unknown } | null)?.hosts;
  return Array.isArray(hosts) ? hosts.map(String) : [];
}

function BlockedCall({ call }: { call: ToolCall }) {
  const hosts = hostsOf(call);
  const fields = Object.entries(call.arguments ?? {}).filter(([name]) => name !== "hosts" || hosts.length === 0);
  const wantsNetwork = fields.some(([name, value]) => name === "network" && value === true);
  return (
    <div className="stack tight">
      <Remark className="muted" text={`\`${call.tool}\` · ${call.why}`} />
      {fields.map(([name, value]) => {
        const text = typeof value === "string" ? value : JSON.stringify(value);
        return <ExactCode key={name} text={name === "command" ? text : `${name}: ${text}`} />;
      })}
      {isDelivery(call) && <Callout tone="warn">{t("request.deliveryHint")}</Callout>}
      {wantsNetwork && <Callout tone="warn">{t("request.networkHint")}</Callout>}
      {hosts.length > 0 && (
        <div className="stack tight" role="group" aria-label={t("request.hosts")}>
          <strong>{t("request.hosts")}</strong>
          <ExactCode text={hosts.join("\n")} />
          <Callout tone="warn">{t("request.hostsHint")}</Callout>
        </div>
      )}
    </div>
  );
}

function allowLabel(call: ToolCall) {
  if (isDelivery(call)) return t("request.allowDelivery");
  return t(hostsOf(call).length > 0 ? "request.allowHosts" : "request.allow");
}

function Decision({ id, matter }: { id: string; matter: Extract<Matter, { kind: "plan_exit" | "tool_call" }> }) {
  const { kind } = matter;
  const [isRejecting, setRejecting] = useState(false);
  const approve = useAction("approval.decide");
  const reject = useWrite("approval.decide");
  const [yes, no] =
    kind === "tool_call" ? [allowLabel(matter), t("request.deny")] : [t("request.approve"), t("request.reject")];

  return (
    <div className="actions">
      <Button onClick={() => setRejecting(true)}>{no}</Button>
      <Button
        variant="primary"
        busy={approve.isPending}
        // The next request of a queue appears in the same place, and a double click must not approve it unseen.
        onClick={({ detail }) => detail < 2 && approve.mutate({ approval_id: id, kind, decision: "approve" })}
      >
        {yes}
      </Button>
      {isRejecting && (
        <RejectDialog
          title={titleOf(matter)}
          action={no}
          change={reject}
          onReject={(reason) => reject.mutateAsync({ approval_id: id, kind, decision: "reject", reason })}
          onClose={() => setRejecting(false)}
        />
      )}
    </div>
  );
}
