import { t } from "i18next";
import { MessageCircleQuestion } from "lucide-react";
import { useLocation } from "wouter";
import { useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import { spacePath } from "./address";
import { Button } from "./Button";
import { useAction } from "./Toast";

/** Asks the conversation's agent about a failed plan. It asks in plan mode, where the agent can propose but not edit. */
export function AskToMend({ planId, spaceId }: { planId: string; spaceId: string }) {
  const [, navigate] = useLocation();
  const canWrite = useCan().write;
  const space = useRead("space.get", { space_id: spaceId }).data;
  const send = useAction("space.send", { queue: spaceId, onSuccess: () => navigate(spacePath(spaceId)) });
  if (!canWrite || !space || space.unattended) return null;
  return (
    <div className="row">
      <Button
        icon={MessageCircleQuestion}
        busy={send.isPending}
        onClick={() => send.mutate({ space_id: spaceId, text: `/plan ${t("plan.mendMessage", { planId })}` })}
      >
        {t("plan.askToMend")}
      </Button>
    </div>
  );
}
