/** Tells someone who has gone on to another page that a message did not get through. */

import { t } from "i18next";
import { X } from "lucide-react";
import { useEffect } from "react";
import { useLocation } from "wouter";
import { useWorkspace } from "@/api/session";
import { useStore } from "@/api/store";
import { IconButton } from "@/ui/Button";
import { LinkNotice } from "@/ui/LinkNotice";
import { returned, setReturned } from "./outbox";

export function ReturnedNotices() {
  const [here] = useLocation();
  const workspaceId = useWorkspace().id;
  // The paths are those of one workspace. The drafts themselves stay.
  useEffect(() => () => returned.set(new Map()), [workspaceId]);
  return [...useStore(returned)]
    .filter(([, { path }]) => path !== here)
    .map(([draftKey, { path }]) => (
      <div key={draftKey} className="notice-bar row">
        <LinkNotice href={path} action={t("composer.goToDraft")}>
          {t("composer.returned")}
        </LinkNotice>
        <IconButton icon={X} label={t("common.dismiss")} onClick={() => setReturned(draftKey, undefined)} />
      </div>
    ));
}
