/** The rows of a conversation. Only those near the view are drawn, and the view follows the end until it is left. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { t } from "i18next";
import { ArrowDown, ArrowUp } from "lucide-react";
import {
  type KeyboardEvent,
  type UIEvent,
  useCallback,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import type { Log, Row } from "@/api/log";
import { isMadeUp } from "@/api/prelude";
import type { SpaceLog } from "@/api/spaceLog";
import type { Space } from "@/api/types";
import { Button } from "@/ui/Button";
import { useEarlier } from "./earlier";
import { ExpiredLine, ModeLine, UserMessage } from "./lines";
import { OutsideMessage } from "./OutsideMessage";
import { PlanEnded, PlanRow } from "./PlanRow";
import { RetryTurn } from "./RetryTurn";
import { RunBlock } from "./RunBlock";

const TYPICAL_ROW_PX = 90;
const NEAR_END_PX = 32;
/** The room above the rows, for the button that reads earlier ones. */
const EARLIER_PX = 56;

/** A run keeps its key when its beginning is read. */
const keyOf = (row?: Row) => (row?.type === "run" ? row.runId : `${row?.type}:${row?.seq}`);

interface Props {
  space: Space;
  log: SpaceLog;
  isFollowing: boolean;
  setFollowing: (isFollowing: boolean) => void;
}

export function Timeline({ space, log, isFollowing, setFollowing }: Props) {
  const { rows } = log;
  const scroller = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(rows[index]), [rows]),
    estimateSize: () => TYPICAL_ROW_PX,
    initialOffset: () => rows.length * TYPICAL_ROW_PX,
    overscan: 8,
    paddingStart: log.hasEarlier ? EARLIER_PX : 16,
    paddingEnd: 12,
    useFlushSync: false,
  });
  const height = list.getTotalSize();

  useLayoutEffect(() => {
    if (isFollowing) scroller.current?.scrollTo({ top: height });
  }, [isFollowing, height, list.scrollRect?.height]);

  // Once earlier rows have come, the view goes to this one: the first of all, or the one that was being read.
  const earlier = useEarlier(log);
  const [wanted, setWanted] = useState<{ key?: string }>();
  const readEarlier = (extent: "page" | "all") => {
    setFollowing(false);
    const key = extent === "page" ? keyOf(rows.find((it) => !isMadeUp(it)) ?? rows[0]) : undefined;
    earlier.mutate(extent, { onSuccess: () => setWanted({ key }) });
  };
  const goToWanted = useEffectEvent(() => {
    const index = rows.findIndex((it) => keyOf(it) === wanted?.key);
    list.scrollToIndex(Math.max(index, 0), { align: index > 0 ? "center" : "end" });
  });
  useLayoutEffect(() => {
    if (wanted) goToWanted();
  }, [wanted]);

  const onScroll = ({ currentTarget: view }: UIEvent<HTMLElement>) => {
    const isNearEnd = view.scrollHeight - view.scrollTop - view.clientHeight < NEAR_END_PX;
    // Growth leaves the view short of the end too, so only a move upwards counts as leaving it.
    if (isNearEnd) setFollowing(true);
    else if (view.scrollTop < lastTop.current - NEAR_END_PX) setFollowing(false);
    if (isNearEnd || view.scrollTop > lastTop.current) lastTop.current = view.scrollTop;
  };

  // The browser would glide there, and be thrown off by the rows that are measured on the way.
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== scroller.current || (event.key !== "Home" && event.key !== "End")) return;
    event.preventDefault();
    if (event.key === "End") setFollowing(true);
    else readEarlier("all");
  };

  return (
    <div className="fill">
      <div
        ref={scroller}
        className="scroll timeline"
        role="region"
        aria-label={t("conversation.messages")}
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div className="virtual-list" style={{ height }}>
          {log.hasEarlier && (
            <div className="earlier-messages">
              <Button icon={ArrowUp} busy={earlier.isPending} onClick={() => readEarlier("page")}>
                {t("conversation.earlier")}
              </Button>
            </div>
          )}
          {list.getVirtualItems().map(({ key, index, start }) => (
            <div key={key} ref={list.measureElement} data-index={index} style={{ top: start }}>
              <div className="column">
                <RowView row={rows[index]!} space={space} log={log} />
              </div>
            </div>
          ))}
        </div>
      </div>
      {!isFollowing && (
        <Button className="jump" icon={ArrowDown} onClick={() => setFollowing(true)}>
          {t("conversation.latest")}
        </Button>
      )}
    </div>
  );
}

function RowView({ row, space, log }: { row: Row; space: Space; log: Log }) {
  switch (row.type) {
    case "user_message":
      return <UserMessage message={row} />;
    case "outside_message":
      return <OutsideMessage message={row} />;
    case "mode_changed":
      return <ModeLine change={row} />;
    case "log_expired":
      return <ExpiredLine event={row} />;
    case "run": {
      const run = log.runs.get(row.runId)!;
      const canRetry = run.status === "failed" && row === log.rows.at(-1);
      return (
        <>
          <RunBlock run={run} space={space} />
          {canRetry && run.message && <RetryTurn space={space} text={run.message} />}
        </>
      );
    }
    case "plan":
      return <PlanRow plan={log.plans.get(row.planId)!} spaceId={space.id} />;
    case "plan_ended":
      return <PlanEnded plan={row.event} spaceId={space.id} />;
  }
}
