/** A space's conversation, with its composer and its side panel. */

import { t } from "i18next";
import { MessageSquare } from "lucide-react";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import type { Log } from "@/api/log";
import { useCan } from "@/api/session";
import type { Space } from "@/api/types";
import { Empty } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { Announcer } from "./Announcer";
import { Composer } from "./Composer";
import { EnforcementBadge } from "./ModeMenu";
import { SidePanel } from "./SidePanel";
import { Timeline } from "./Timeline";
import "./conversation.css";

export function Conversation({ space, log, showsPanel }: { space: Space; log: Log; showsPanel: boolean }) {
  const canWrite = useCan().write;
  const [isFollowing, setFollowing] = useState(true);
  return (
    <div className="split">
      <div className="fill">
        {log.rows.length > 0 ? (
          <Timeline space={space} log={log} isFollowing={isFollowing} setFollowing={setFollowing} />
        ) : (
          <Empty icon={MessageSquare} title={t("conversation.empty")} hint={t("conversation.emptyHint")} />
        )}
        <div className="column composer-dock">
          {canWrite && !space.unattended ? (
            <SpaceComposer space={space} onSent={() => setFollowing(true)} />
          ) : (
            <p className="muted">{t(space.unattended ? "conversation.unattended" : "conversation.readOnly")}</p>
          )}
        </div>
        <Announcer log={log} />
      </div>
      {showsPanel && <SidePanel space={space} log={log} />}
    </div>
  );
}

function SpaceComposer({ space, onSent }: { space: Space; onSent: () => void }) {
  // One queue, so that a message sent right after Shift+Tab is answered in the new mode.
  const setMode = useAction("space.set_mode", { queue: space.id });
  const send = useWrite("space.send", { queue: space.id });
  return (
    <Composer
      draftKey={space.id}
      mode={setMode.isPending ? setMode.variables.mode : space.mode}
      onMode={(mode) => setMode.mutate({ space_id: space.id, mode })}
      onSend={(text) => send.mutateAsync({ space_id: space.id, text }).then(onSent)}
    >
      {space.enforcement === "requested" && <EnforcementBadge />}
    </Composer>
  );
}
