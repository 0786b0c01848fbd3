import { t } from "i18next";
import { CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import { Button } from "@/ui/Button";
import { useAction } from "@/ui/Toast";

/** Nothing announces a pause that someone else has made. */
const POLL_MS = 20_000;
/** The answer about the server costs a question to a runner. */
const SERVER_POLL_MS = 60_000;

/** Says on every page why nothing runs. */
export function PauseNotice() {
  const settings = useRead("workspace.settings", {}, { refetchInterval: POLL_MS }).data;
  const server = useRead("server.diagnostics", {}, { refetchInterval: SERVER_POLL_MS }).data;
  const isAdmin = useCan().configure;
  // It needs no version: lifting a pause can erase nothing else.
  const configure = useAction("workspace.configure", { queue: "settings" });
  return (
    <div role="status">
      {server?.paused_since && <Banner>{t("shell.serverPaused")}</Banner>}
      {settings?.quota?.paused && <Banner>{t("shell.operatorPaused")}</Banner>}
      {settings?.paused && (
        <Banner>
          {t("shell.paused")}
          {isAdmin && (
            <Button busy={configure.isPending} onClick={() => configure.mutate({ paused: false })}>
              {t("shell.resume")}
            </Button>
          )}
        </Banner>
      )}
    </div>
  );
}

function Banner({ children }: { children: ReactNode }) {
  return (
    <p className="banner row" data-tone="warn">
      <CirclePause />
      {children}
    </p>
  );
}
