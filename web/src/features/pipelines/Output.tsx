/** What a node has put out: in words, and as the JSON that placeholders read. */

import { t } from "i18next";
import { Link } from "wouter";
import { useNames, usePolledPlan } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { planPath, spacePath } from "@/ui/address";
import { CodeBlock } from "@/ui/Code";
import { Fold } from "@/ui/Fold";
import { Markdown } from "@/ui/Markdown";
import { Callout, Loaded } from "@/ui/states";
import { Status } from "@/ui/Status";

/** The API gives outputs no type. These are the fields that one of any node may have. */
interface Fields {
  message?: string | null;
  outcome?: Schemas["Outcome"];
  plan_id?: string | null;
  agent_id?: string;
  space_id?: string;
  fact_ids?: string[];
  outputs?: Fields[];
}

const fieldsOf = (output: unknown) => (output ?? {}) as Fields;

/** One for each agent that was prompted. */
export function repliesOf(output: unknown) {
  const fields = fieldsOf(output);
  return fields.outputs ?? (fields.outcome ? [fields] : []);
}

/** Whether an agent owed a plan and gave none. Its node is done all the same. */
export const lacksPlan = (output: unknown) => repliesOf(output).some((it) => it.outcome === "missing_deliverable");

export const plansOf = (replies: Fields[]) => [...new Set(replies.flatMap((it) => it.plan_id ?? []))];

export function Output({ value }: { value: unknown }) {
  const names = useNames();
  const { space_id, fact_ids } = fieldsOf(value);
  const replies = repliesOf(value);
  return (
    <>
      {replies.map(({ agent_id, message, outcome, plan_id }, index) => (
        <div key={index} className="stack tight">
          {replies.length > 1 && <h3 dir="auto">{names.agent(agent_id)}</h3>}
          {message && <Markdown text={message} />}
          {outcome === "missing_deliverable" && <Callout tone="warn">{t("pipelineRun.noPlan")}</Callout>}
          {plan_id && <PlanCard planId={plan_id} />}
        </div>
      ))}
      {replies.length === 0 && space_id && <Link href={spacePath(space_id)}>{t("pipelineRun.openSpace")}</Link>}
      {fact_ids && <Link href="/settings/memory">{t("pipelineRun.recorded", { count: fact_ids.length })}</Link>}
      <Fold summary="JSON">
        <CodeBlock>{JSON.stringify(value, null, 2)}</CodeBlock>
      </Fold>
    </>
  );
}

export function PlanCard({ planId }: { planId: string }) {
  return (
    <Loaded query={usePolledPlan(planId, ({ status }) => status !== "completed" && status !== "cancelled")}>
      {({ id, space_id, goal, status }) => (
        <div className="card padded stack tight">
          <strong dir="auto">{goal}</strong>
          <div className="row">
            <Status state={status} />
            <span className="grow" />
            <Link className={status === "proposed" ? "button primary" : "button"} href={planPath(space_id, id)}>
              {t(status === "proposed" ? "inbox.review" : "plan.open")}
            </Link>
          </div>
        </div>
      )}
    </Loaded>
  );
}
