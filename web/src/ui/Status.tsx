/** The states of plans, steps and runs. Each has a shape and a word as well as a colour. */

import { t } from "i18next";
import {
  Ban,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CirclePause,
  CircleSlash,
  CircleStop,
  CircleX,
  Clock,
  CloudOff,
  Eye,
  Hand,
  LoaderCircle,
  type LucideIcon,
  PencilLine,
  SkipForward,
} from "lucide-react";
import type { PlanNode, Schemas } from "@/api/types";
import type { Tone } from "./Badge";

export type State =
  | Schemas["PlanStatus"]
  | Schemas["NodeState"]
  | Schemas["RunStatus"]
  | "in_review"
  | `delayed.${Schemas["DelayCause"]}`;

const LOOKS: Record<State, [Tone, LucideIcon]> = {
  draft: ["warn", PencilLine],
  proposed: ["accent", CircleDot],
  rejected: ["neutral", CircleX],
  pending: ["neutral", CircleDashed],
  queued: ["neutral", Clock],
  running: ["busy", LoaderCircle],
  waiting: ["warn", Hand],
  in_review: ["warn", Eye],
  "delayed.git_host": ["neutral", CloudOff],
  "delayed.memory": ["neutral", CloudOff],
  "delayed.model": ["neutral", CloudOff],
  paused: ["warn", CirclePause],
  done: ["good", CircleCheck],
  completed: ["good", CircleCheck],
  failed: ["bad", CircleX],
  blocked: ["warn", Ban],
  skipped: ["neutral", SkipForward],
  stopped: ["neutral", CircleStop],
  cancelled: ["neutral", CircleSlash],
};

/** A step that a person stopped is told apart from one that failed, and a review from any other wait. */
export function stateOfNode({ state, outcome, review_id }: PlanNode): State {
  if (state === "failed" && outcome === "stopped") return "stopped";
  return state === "waiting" && review_id ? "in_review" : state;
}

export const toneOf = (state: State) => LOOKS[state][0];

export function StateIcon({ state }: { state: State }) {
  const [tone, Icon] = LOOKS[state];
  return (
    <span className="toned" data-tone={tone}>
      <Icon className={state === "running" ? "spin" : undefined} />
    </span>
  );
}

export function Status({ state }: { state: State }) {
  return (
    <span className="badge" data-tone={toneOf(state)}>
      <StateIcon state={state} />
      {t(`state.${state}`)}
    </span>
  );
}
