/** A space: its conversation, and Plan Studio in a tab beside it. */

import { t } from "i18next";
import { MessageSquareOff, PanelRight } from "lucide-react";
import { lazy, useRef, useState } from "react";
import { Link, useLocation, useRoute } from "wouter";
import { isGone, serverNow } from "@/api/client";
import { usePages, useRead } from "@/api/hooks";
import { type SpaceLog, useSpaceLog } from "@/api/spaceLog";
import type { Space } from "@/api/types";
import { isFreshProposal } from "@/features/conversation/arrival";
import { Conversation } from "@/features/conversation/Conversation";
import { hasDraft } from "@/features/conversation/outbox";
import { SpaceMenu } from "@/features/conversation/SpaceMenu";
import { planPath, spacePath } from "@/ui/address";
import { IconButton } from "@/ui/Button";
import { Select } from "@/ui/fields";
import { useTitle } from "@/ui/layout";
import { Empty, Loaded, together } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { Boundary } from "./Boundary";

const LISTED_PLANS = 20;

const Studio = lazy(async () => ({ default: (await import("@/features/studio/Studio")).Studio }));

export function SpacePage({ spaceId }: { spaceId: string }) {
  const [, navigate] = useLocation();
  const planId = useRoute("/spaces/:spaceId/plans/:planId")[1]?.planId;
  const space = useRead("space.get", { space_id: spaceId });
  const opened = useRef(new Set<string>());

  const log = useSpaceLog(spaceId, (event) => {
    if (!isFreshProposal(event, serverNow()) || opened.current.has(event.plan_id)) return;
    opened.current.add(event.plan_id);
    // The page must not change under someone who is writing.
    const isWriting = hasDraft(spaceId) || !!document.querySelector("[role=dialog], form:focus-within");
    if (!planId && !isWriting) navigate(planPath(spaceId, event.plan_id));
  });

  if (isGone(space.error) || isGone(log.error)) return <Gone />;
  return (
    <Loaded query={together(space, log)}>
      {([space, log]) => <SpaceTabs space={space} log={log} planId={planId} />}
    </Loaded>
  );
}

function Gone() {
  return (
    <div className="fill" role="alert">
      <Empty icon={MessageSquareOff} title={t("conversation.gone")} hint={t("conversation.goneHint")}>
        <Link href="/">{t("shell.goHome")}</Link>
      </Empty>
    </div>
  );
}

/** A conversation's plans, oldest first. Those from before the part of its log that has been read are asked for. */
function usePlans(spaceId: string, log: SpaceLog) {
  const listed = usePages("plan.list", { space_id: spaceId, limit: LISTED_PLANS }, { enabled: log.hasEarlier }).data;
  const earlier = (listed ?? []).map(({ id, goal }) => ({ plan_id: id, goal })).toReversed();
  return [...new Map([...earlier, ...log.plans.values()].map((it) => [it.plan_id, it])).values()];
}

function SpaceTabs({ space, log, planId }: { space: Space; log: SpaceLog; planId?: string }) {
  const [, navigate] = useLocation();
  const [showsPanel, setShowsPanel] = useState(() => matchMedia("(width >= 1100px)").matches);
  const plans = usePlans(space.id, log);
  const studioPlanId = planId ?? plans.at(-1)?.plan_id;
  useTitle(space.title);

  const title = (
    <h1 className="space-title truncate" dir="auto">
      {space.title}
    </h1>
  );
  const planPicker = plans.length > 1 && (
    <Select
      aria-label={t("mode.plan")}
      value={planId}
      options={plans.map((it) => ({ value: it.plan_id, label: it.goal }))}
      onChange={(event) => navigate(planPath(space.id, event.target.value))}
    />
  );
  const panelToggle = (
    <IconButton
      className="mirrored"
      icon={PanelRight}
      label={t("panel.label")}
      aria-pressed={showsPanel}
      onClick={() => setShowsPanel(!showsPanel)}
    />
  );
  const conversationControls = (
    <>
      <SpaceMenu space={space} onDeleted={() => navigate("/", { replace: true })} />
      {panelToggle}
    </>
  );

  return (
    <Tabs
      label={space.title}
      value={planId ? "studio" : "conversation"}
      tabs={[
        { value: "conversation", label: t("conversation.tab") },
        ...(studioPlanId ? [{ value: "studio", label: t("studio.tab") }] : []),
      ]}
      onChange={(tab) =>
        navigate(tab === "studio" && studioPlanId ? planPath(space.id, studioPlanId) : spacePath(space.id))
      }
      before={title}
      after={planId ? planPicker : conversationControls}
    >
      {planId ? (
        <Boundary key={planId}>
          <Studio planId={planId} log={log} />
        </Boundary>
      ) : (
        <Conversation space={space} log={log} showsPanel={showsPanel} />
      )}
    </Tabs>
  );
}
