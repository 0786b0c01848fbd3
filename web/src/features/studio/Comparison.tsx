/** What changed between two revisions of a plan. */

import { t } from "i18next";
import { Equal, History } from "lucide-react";
import { useRead } from "@/api/hooks";
import type { Body, Plan, Schemas } from "@/api/types";
import { useParam } from "@/ui/address";
import { Badge } from "@/ui/Badge";
import { compareTexts, DiffLines } from "@/ui/Diff";
import { SelectField } from "@/ui/fields";
import { Empty, Loaded, together } from "@/ui/states";

type Node = Schemas["Node"];

const TONES = { added: "good", changed: "warn", removed: "bad" } as const;
const FIELDS = [
  ["title", "studio.title"],
  ["description", "studio.description"],
  ["dependsOn", "studio.dependsOn"],
  ["repo", "common.repository"],
  ["paths", "studio.paths"],
  ["check", "studio.check"],
  ["checkNetwork", "studio.checkNetwork"],
] as const;

export function Comparison({ plan }: { plan: Plan }) {
  const [from = `${plan.revision - 1}`, setFrom] = useParam("from");
  const [to = `${plan.revision}`, setTo] = useParam("to");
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
      <Revisions plan_id={plan.id} from={Number(from)} to={Number(to)} />
    </div>
  );
}

/** The comparison says which nodes differ, and each revision has their text. */
function Revisions(pair: Body<"plan.compare">) {
  const comparison = useRead("plan.compare", pair);
  const before = useRead("plan.get", { plan_id: pair.plan_id, revision: pair.from });
  const after = useRead("plan.get", { plan_id: pair.plan_id, revision: pair.to });
  return (
    <Loaded query={together(comparison, before, after)}>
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

function NodeChange({ kind, before, after }: { kind: keyof typeof TONES; before?: Node; after?: Node }) {
  const key = (after ?? before)?.key;
  const text = (value?: string | string[] | boolean | null) => [value || []].flat().join("\n");
  return (
    <article className="card padded stack tight" aria-label={key}>
      <div className="row">
        <Badge tone={TONES[kind]}>{t(`comparison.${kind}`)}</Badge>
        <code>{key}</code>
      </div>
      {FIELDS.map(([field, label]) => (
        <FieldChange key={field} name={t(label)} before={text(before?.[field])} after={text(after?.[field])} />
      ))}
    </article>
  );
}

function FieldChange({ name, before, after }: { name: string; before: string; after: string }) {
  if (before === after) return null;
  return (
    <div>
      <p className="caption">{name}</p>
      <DiffLines lines={compareTexts(before, after)} />
    </div>
  );
}
