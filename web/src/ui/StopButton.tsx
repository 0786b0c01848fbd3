import { t } from "i18next";
import { CircleStop } from "lucide-react";
import { useCan } from "@/api/session";
import { Button } from "./Button";
import { isolate } from "./format";
import { useAction } from "./Toast";

/** Stops one run, and leaves the others be. */
export function StopButton({ runId, name }: { runId: string; name: string }) {
  const stop = useAction("run.stop");
  if (!useCan().write) return null;
  return (
    <Button
      icon={CircleStop}
      variant="quiet"
      className="stop"
      aria-label={t("run.stop", { name: isolate(name) })}
      busy={stop.isPending}
      onClick={() => stop.mutate({ run_id: runId })}
    >
      {t("common.stop")}
    </Button>
  );
}
