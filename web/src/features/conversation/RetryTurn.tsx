import { t } from "i18next";
import { RotateCw } from "lucide-react";
import { useCan } from "@/api/session";
import type { Space } from "@/api/types";
import { Button } from "@/ui/Button";
import { useAction } from "@/ui/Toast";

/** Sends the message of a turn that has failed once more. Its attachments are still in the conversation. */
export function RetryTurn({ space, text }: { space: Space; text: string }) {
  const send = useAction("space.send", { queue: space.id });
  if (!useCan().write || space.unattended) return null;
  return (
    <div className="turn">
      <Button icon={RotateCw} busy={send.isPending} onClick={() => send.mutate({ space_id: space.id, text })}>
        {t("run.sendAgain")}
      </Button>
    </div>
  );
}
