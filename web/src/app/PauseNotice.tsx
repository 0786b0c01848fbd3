import { t } from "i18next";
import { CirclePause } from "lucide-react";
import { useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import { Button } from "@/ui/Button";
import { useAction } from "@/ui/Toast";

/** Nothing announces a pause that someone else has made. */
const POLL_MS = 20_000;

/** Says on every page why nothing runs. */
export function PauseNotice() {
  const isPaused = useRead("workspace.settings", {}, { refetchInterval: POLL_MS }).data?.paused;
  const isAdmin = useCan().configure;
  const configure = useAction("workspace.configure", { queue: "settings" });
  return (
    <div role="status">
      {isPaused && (
        <p className="banner row" data-tone="warn">
          <CirclePause />
          {t("shell.paused")}
          {isAdmin && (
            <Button busy={configure.isPending} onClick={() => configure.mutate({ paused: false })}>
              {t("shell.resume")}
            </Button>
          )}
        </p>
      )}
    </div>
  );
}
