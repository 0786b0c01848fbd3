import { t } from "i18next";
import { Link } from "wouter";
import { isActive, type Log, stateOf } from "@/api/log";
import type { Plan } from "@/api/types";
import { spacePath } from "@/ui/address";
import { Status } from "@/ui/Status";
import { Ending } from "@/ui/Transcript";

/** What the agent is doing about a rejection, if anything. */
export function AfterRejection({ plan, log }: { plan: Plan; log: Log }) {
  const rejectedAt = log.plans.get(plan.id)?.seq ?? 0;
  // A turn that no runner has taken yet has no kind.
  const turn = [...log.runs.values()].findLast(
    (run) => !run.brief && (run.kind ?? "turn") === "turn" && (!run.ending || run.ending.seq > rejectedAt),
  );
  const news = !turn ? "idle" : isActive(turn) ? "working" : "ended";
  return (
    <>
      <div className="after-rejection stack tight" role="status">
        <p className="row wrap">
          <span className="muted">
            {t("studio.rejectedHint")} {t(`studio.afterRejection.${news}`)}
          </span>
          {turn && isActive(turn) && <Status state={stateOf(turn)} />}
        </p>
        {turn?.ending && <Ending ending={turn.ending} />}
      </div>
      <Link className="button" href={spacePath(plan.space_id)}>
        {t("pipelineRun.openSpace")}
      </Link>
    </>
  );
}
