import { t } from "i18next";
import { useRead } from "@/api/hooks";
import { GivenFacts } from "@/ui/GivenFacts";
import { Section } from "@/ui/layout";

/** The facts that were given unasked to the turns that wrote a plan, and to each of its steps. */
export function PlanFacts({ planId }: { planId: string }) {
  const given = useRead("plan.facts", { plan_id: planId }, { staleTime: 0 }).data;
  const steps = Object.entries(given?.steps ?? {});
  if (!given || given.planning.length + steps.length === 0) return null;
  return (
    <Section title={t("given.title")} hint={t("given.planHint")}>
      <div>
        <GivenFacts ids={given.planning}>{t("given.planning")}</GivenFacts>
        {steps.map(([key, ids]) => (
          <GivenFacts key={key} ids={ids}>
            <code className="truncate">{key}</code>
          </GivenFacts>
        ))}
      </div>
    </Section>
  );
}
