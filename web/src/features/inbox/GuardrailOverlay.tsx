/**
 * The queue of blocked tool calls, at the foot of every page. It covers no control, so a click meant to stop allows
 * nothing, and it takes no focus, so neither does a key meant for a message.
 */

import { t } from "i18next";
import { Minus, ShieldAlert } from "lucide-react";
import { useLayoutEffect, useState } from "react";
import { useWaiting } from "@/api/inbox";
import { useCan } from "@/api/session";
import type { Approval } from "@/api/types";
import { Button, IconButton } from "@/ui/Button";
import { callInOverlay } from "@/ui/Request";
import { WaitingItem } from "./WaitingItem";
import "./inbox.css";

export function GuardrailOverlay() {
  const canDecide = useCan().decide;
  const calls = useWaiting().data?.filter((it) => it.kind === "tool_call") ?? [];
  const [putAside, setPutAside] = useState<string[]>([]);
  const oldest = calls.at(-1);
  if (!oldest || !canDecide) return null;

  const summary = t("inbox.blockedCalls", { count: calls.length });
  return (
    <aside className="guardrail-overlay" aria-label={t("inbox.overlay")} data-tone="warn">
      {calls.every((it) => putAside.includes(it.id)) ? (
        <div className="row">
          <Button variant="quiet" icon={ShieldAlert} onClick={() => setPutAside([])}>
            {summary}
          </Button>
        </div>
      ) : (
        <>
          <div className="row">
            <span className="grow caption" role="alert">
              {summary}
            </span>
            <IconButton icon={Minus} label={t("inbox.later")} onClick={() => setPutAside(calls.map((it) => it.id))} />
          </div>
          <OpenCall key={oldest.id} call={oldest} />
        </>
      )}
    </aside>
  );
}

function OpenCall({ call }: { call: Approval }) {
  useLayoutEffect(() => {
    callInOverlay.set(call.id);
    return () => callInOverlay.set(undefined);
  }, [call.id]);
  return (
    <div className="open-call">
      <WaitingItem request={call} />
    </div>
  );
}
