/** How much may run at once, how deep delegation goes, and what it all may cost. */

import { t } from "i18next";
import type { Settings } from "@/api/types";
import { DOLLARS } from "@/ui/fields";
import { formatCount, formatDollars, isolate } from "@/ui/format";
import { Page } from "@/ui/layout";
import { NumbersForm } from "./NumbersForm";
import { Prices } from "./Prices";
import { SpendingBreakdown, SpentThisMonth } from "./Spending";
import { WithSettings } from "./WithSettings";
import "./settings.css";

const COUNT = { type: "number", required: true, min: 1, dir: "ltr" } as const;

export function Limits() {
  return (
    <Page title={t("settings.limits")} hint={t("limits.hint")}>
      <WithSettings>
        {(settings) => (
          <>
            <SpentThisMonth />
            <LimitsForm settings={settings} />
            <SpendingBreakdown />
            <Prices settings={settings} />
          </>
        )}
      </WithSettings>
    </Page>
  );
}

function LimitsForm({ settings }: { settings: Settings }) {
  const { max_parallel_steps: mostSteps, max_monthly_cost_usd: mostCost } = settings.quota;
  const ceiling = (most: string) => t("limits.ceiling", { most: isolate(most) });
  return (
    <NumbersForm
      settings={settings}
      fields={[
        {
          ...COUNT,
          name: "max_parallel_steps",
          label: t("limits.perWorkspace"),
          hint: mostSteps == null ? undefined : ceiling(formatCount(mostSteps)),
        },
        { ...COUNT, name: "max_parallel_steps_per_plan", label: t("limits.perPlan") },
        { ...COUNT, min: 0, name: "max_delegation_depth", label: t("limits.depth"), hint: t("limits.depthHint") },
        {
          ...DOLLARS,
          name: "max_monthly_cost_usd",
          label: t("limits.budget"),
          hint: mostCost == null ? t("limits.budgetHint") : ceiling(formatDollars(mostCost)),
        },
      ]}
    />
  );
}
