/** What changed between two revisions of a plan. */

import { t } from "i18next";
import { Equal, History } from "lucide-react";
import { useEffect } from "react";
import { useRead } from "@/api/hooks";
import type { Body, Plan, Schemas } from "@/api/types";
import { useParam } from "@/ui/address";
import { markSeen, useSeenRevision } from "@/ui/beforeApproval";
import { SelectField } from "@/ui/fields";
import { Callout, Empty, Loaded, together } from "@/ui/states";
import { FieldChange, NodeChange } from "./NodeChanges";

export function Comparison({ plan, previous = plan.revision - 1 }: { plan: Plan; previous?: number }) {
  const [from = `${previous}`, setFrom] = useParam("from");
  const [chosenTo, setTo] = useParam("to");
  const to = chosenTo ?? `${plan.revision}`;
  const seen = useSeenRevision(plan.id, plan.revision);
  // A comparison that has only followed the plan to a new revision is not one that the person has asked to see.
  const catchesUp = Number(from) <= seen && Number(chosenTo) === plan.revision;
  if (plan.revision === 1)
    return <Empty icon={History} title={t("comparison.onlyOne")} hint={t("comparison.onlyOneHint")} />;

  const revisions = Array.from({ length: plan.revision }, (_, index) => ({
    value: `${index + 1}`,
    label: t("plan.revision", { revision: index + 1 }),
  }));
  return (
    <div className="scroll studio-sheet stack">
      <div className="fields">
        <SelectField
          label={t("comparison.from")}
          options={revisions}
          value={from}
          onChange={(event) => setFrom(event.target.value)}
        />
        <SelectField
          label={t("comparison.to")}
          options={revisions}
          value={to}
          onChange={(event) => setTo(event.target.value)}
        />
      </div>
      {Number(to) !== plan.revision && (
        <Callout tone="warn">{t("comparison.notLatest", { revision: plan.revision })}</Callout>
      )}
      <Revisions pair={{ plan_id: plan.id, from: Number(from), to: Number(to) }} catchesUp={catchesUp} />
    </div>
  );
}

/** The comparison says which nodes differ, and each revision has their text. */
function Revisions({ pair, catchesUp }: { pair: Body<"plan.compare">; catchesUp: boolean }) {
  const comparison = useRead("plan.compare", pair);
  const before = useRead("plan.get", { plan_id: pair.plan_id, revision: pair.from });
  const after = useRead("plan.get", { plan_id: pair.plan_id, revision: pair.to });
  const all = together(comparison, before, after);
  const isShown = all.data !== undefined;
  useEffect(() => {
    if (catchesUp && isShown) markSeen(pair.plan_id, pair.to);
  }, [catchesUp, isShown, pair.plan_id, pair.to]);
  return (
    <Loaded query={all}>
      {([comparison, before, after]) => <Differences comparison={comparison} before={before} after={after} />}
    </Loaded>
  );
}

function Differences({ comparison, before, after }: { comparison: Schemas["Comparison"]; before: Plan; after: Plan }) {
  const nodeIn = (plan: Plan, key: string) => plan.nodes.find((it) => it.key === key);
  const changes = comparison.nodes.flatMap(({ key, change }, index) =>
    change === "unchanged" ? (
      []
    ) : (
      <NodeChange key={index} kind={change} before={nodeIn(before, key)} after={nodeIn(after, key)} />
    ),
  );
  if (!comparison.goal_changed && changes.length === 0) return <Empty icon={Equal} title={t("comparison.same")} />;
  return (
    <>
      {comparison.goal_changed && (
        <div className="card padded">
          <FieldChange name={t("panel.goal")} before={before.goal} after={after.goal} />
        </div>
      )}
      {changes}
    </>
  );
}
