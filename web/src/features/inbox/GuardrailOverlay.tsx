/** The queue of blocked tool calls, over every page. It takes no focus, so a key meant for a message allows nothing. */

import { t } from "i18next";
import { Minus, ShieldAlert } from "lucide-react";
import { useState } from "react";
import { useWaiting } from "@/api/inbox";
import { useCan } from "@/api/session";
import { Button, IconButton } from "@/ui/Button";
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
    <aside className="guardrail-overlay" aria-label={t("inbox.overlay")}>
      {calls.every((it) => putAside.includes(it.id)) ? (
        <Button icon={ShieldAlert} onClick={() => setPutAside([])}>
          {summary}
        </Button>
      ) : (
        <div className="popup">
          <div className="row">
            <span className="grow caption" role="alert">
              {summary}
            </span>
            <IconButton icon={Minus} label={t("inbox.later")} onClick={() => setPutAside(calls.map((it) => it.id))} />
          </div>
          <WaitingItem key={oldest.id} request={oldest} />
        </div>
      )}
    </aside>
  );
}
