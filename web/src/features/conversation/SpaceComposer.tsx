/** A space's composer. It writes to the conversation, or to one step that the person has chosen. */

import { t } from "i18next";
import { ChevronDown, CornerDownRight, MessageSquare } from "lucide-react";
import { useNames, useRead, useWrite } from "@/api/hooks";
import { canBeSteered, type Log, type Run } from "@/api/log";
import type { Space } from "@/api/types";
import { Button } from "@/ui/Button";
import { isolate } from "@/ui/format";
import { Menu, MenuChoices } from "@/ui/Menu";
import { Callout } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { Composer } from "./Composer";
import { useLateDelivery } from "./lateDelivery";
import { EnforcementBadge } from "./ModeMenu";
import { requestFor } from "./outbox";
import { type Recipient, useRecipient } from "./recipient";

export function SpaceComposer({ space, log, onSent }: { space: Space; log: Log; onSent: () => void }) {
  // One queue, so that a message sent right after Shift+Tab is answered in the new mode.
  const setMode = useAction("space.set_mode", { queue: space.id });
  const send = useWrite("space.send", { queue: space.id });
  const steer = useWrite("run.steer", { queue: space.id });
  const [recipient, setRecipient] = useRecipient(space.id);
  useLateDelivery(space.id, log);
  const runs = [...log.runs.values()];
  const steerable = runs.filter(canBeSteered);
  const hasEnded = !!recipient && steerable.every((run) => run.id !== recipient.runId);

  const notice = (hasText: boolean) => {
    if (hasEnded) return <StepEnded name={recipient.name} onLeave={() => setRecipient(undefined)} />;
    if (recipient || !hasText || !runs.some(isTurnThatAsks)) return null;
    return (
      <div role="status">
        <Callout tone="warn">{t("composer.withdrawsRequests")}</Callout>
      </div>
    );
  };

  return (
    <Composer
      draftKey={space.id}
      mode={setMode.isPending ? setMode.variables.mode : space.mode}
      onMode={(mode) => setMode.mutate({ space_id: space.id, mode })}
      seq={log.seq}
      onSend={(message) =>
        recipient
          ? steer.mutateAsync({ run_id: recipient.runId, text: message.text })
          : send.mutateAsync(requestFor(space.id, message)).then(onSent)
      }
      step={recipient && { id: recipient.runId, name: recipient.name, hasEnded }}
      notice={notice}
    >
      {!recipient && space.enforcement === "requested" && <EnforcementBadge />}
      {(recipient || steerable.length > 0) && (
        <RecipientMenu space={space} runs={steerable} recipient={recipient} onChange={setRecipient} />
      )}
    </Composer>
  );
}

/** A request to leave plan mode outlasts a message. Questions and blocked calls do not. */
const isTurnThatAsks = (run: Run) =>
  run.kind === "turn" &&
  run.entries.some((it) => it.type === "approval_opened" && it.kind !== "plan_exit" && !it.settled);

function StepEnded({ name, onLeave }: { name: string; onLeave: () => void }) {
  return (
    <div role="alert">
      <Callout tone="warn">
        <div className="row wrap">
          <p className="step-ended">{t("steer.ended", { name: isolate(name) })}</p>
          <Button onClick={onLeave}>{t("steer.toConversationInstead")}</Button>
        </div>
      </Callout>
    </div>
  );
}

interface MenuProps {
  space: Space;
  runs: Run[];
  recipient?: Recipient;
  onChange: (recipient?: Recipient) => void;
}

function RecipientMenu({ space, runs, recipient, onChange }: MenuProps) {
  const names = useNames();
  const planId = space.goal_plan_id;
  const plan = useRead("plan.get", { plan_id: planId ?? "" }, { enabled: !!planId }).data;

  const nameOf = (brief: NonNullable<Run["brief"]>) => {
    if (brief.type === "repair_asked") return t("run.repair");
    if (brief.type === "delegated")
      return t("run.delegated", { name: isolate(names.agent(brief.agent_id) ?? t("common.agent")) });
    return plan?.nodes.find((it) => it.key === brief.key)?.title ?? brief.key;
  };
  const steps = runs.map(({ id, brief }) => ({
    value: id,
    label: nameOf(brief!),
    hint: brief && "key" in brief ? (brief.key ?? undefined) : undefined,
    icon: CornerDownRight,
  }));
  const choose = (runId: string) => {
    const step = steps.find((it) => it.value === runId);
    onChange(step && { runId, name: step.label });
  };

  const trigger = (
    <Button
      className="recipient-button"
      variant={recipient ? "plain" : "quiet"}
      icon={recipient ? CornerDownRight : MessageSquare}
    >
      <span className="truncate">
        {recipient ? t("steer.toStep", { name: isolate(recipient.name) }) : t("steer.toConversation")}
      </span>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoices
        label={t("steer.recipient")}
        value={recipient?.runId ?? space.id}
        options={[{ value: space.id, label: t("conversation.tab"), icon: MessageSquare }, ...steps]}
        onChange={choose}
      />
    </Menu>
  );
}
