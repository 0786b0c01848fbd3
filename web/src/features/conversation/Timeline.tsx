/** The rows of a conversation. Only those near the view are drawn, and the view follows the end until it is left. */

import { useVirtualizer } from "@tanstack/react-virtual";
import { t } from "i18next";
import { ArrowDown } from "lucide-react";
import { type KeyboardEvent, type UIEvent, useCallback, useLayoutEffect, useRef } from "react";
import type { Log, Row } from "@/api/log";
import type { Space } from "@/api/types";
import { Button } from "@/ui/Button";
import { ExpiredLine, ModeLine, UserMessage } from "./lines";
import { OutsideMessage } from "./OutsideMessage";
import { PlanEnded, PlanRow } from "./PlanRow";
import { RetryTurn } from "./RetryTurn";
import { RunBlock } from "./RunBlock";

const TYPICAL_ROW_PX = 90;
const NEAR_END_PX = 32;

interface Props {
  space: Space;
  log: Log;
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
    getItemKey: useCallback((index: number) => `${rows[index]?.type}:${rows[index]?.seq}`, [rows]),
    estimateSize: () => TYPICAL_ROW_PX,
    initialOffset: () => rows.length * TYPICAL_ROW_PX,
    overscan: 8,
    paddingStart: 16,
    paddingEnd: 12,
    useFlushSync: false,
  });
  const height = list.getTotalSize();

  useLayoutEffect(() => {
    if (isFollowing) scroller.current?.scrollTo({ top: height });
  }, [isFollowing, height, list.scrollRect?.height]);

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
    setFollowing(event.key === "End");
    if (event.key === "Home") list.scrollToIndex(0, { align: "end" });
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
