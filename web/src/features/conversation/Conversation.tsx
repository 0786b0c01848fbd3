/** A space's conversation, with its composer and its side panel. */

import { t } from "i18next";
import { MessageSquare } from "lucide-react";
import { useState } from "react";
import { useCan } from "@/api/session";
import type { SpaceLog } from "@/api/spaceLog";
import type { Space } from "@/api/types";
import { Empty } from "@/ui/states";
import { MergeWaitNote } from "@/ui/waits";
import { Announcer } from "./Announcer";
import { ArchivedNotice } from "./Archived";
import { PullRequestNotices } from "./PullRequestNotices";
import { SidePanel } from "./SidePanel";
import { SpaceComposer } from "./SpaceComposer";
import { Timeline } from "./Timeline";
import "./conversation.css";

export function Conversation({ space, log, showsPanel }: { space: Space; log: SpaceLog; showsPanel: boolean }) {
  const canWrite = useCan().write;
  const [isFollowing, setFollowing] = useState(true);
  return (
    <div className="split">
      <div className="fill">
        {log.rows.length > 0 || log.hasEarlier ? (
          <Timeline space={space} log={log} isFollowing={isFollowing} setFollowing={setFollowing} />
        ) : (
          <Empty icon={MessageSquare} title={t("conversation.empty")} hint={t("conversation.emptyHint")} />
        )}
        <div className="column composer-dock">
          <MergeWaitNote log={log} spaceId={space.id} />
          <PullRequestNotices log={log} />
          {space.archived && <ArchivedNotice space={space} />}
          {canWrite && !space.unattended ? (
            <SpaceComposer space={space} log={log} onSent={() => setFollowing(true)} />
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
