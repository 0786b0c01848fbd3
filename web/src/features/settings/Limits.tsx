/** How much may run at once, how deep delegation goes, and what it all may cost. */

import { t } from "i18next";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Settings } from "@/api/types";
import { DOLLARS, TextField } from "@/ui/fields";
import { Form, type Values } from "@/ui/Form";
import { Page } from "@/ui/layout";
import { Prices } from "./Prices";
import { SaveBar } from "./SaveBar";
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
            <Prices prices={settings.prices} />
          </>
        )}
      </WithSettings>
    </Page>
  );
}

function LimitsForm({ settings }: { settings: Settings }) {
  const isAdmin = useCan().configure;
  const configure = useWrite("workspace.configure");
  const [isDirty, setDirty] = useState(false);

  const submit = (values: Values) => {
    setDirty(false);
    configure.mutate({
      max_parallel_steps: values.number("perWorkspace"),
      max_parallel_steps_per_plan: values.number("perPlan"),
      max_delegation_depth: values.number("depth"),
      max_monthly_cost_usd: values.number("budget") ?? null,
    });
  };

  return (
    <Form className="card padded stack" onSubmit={submit} onChange={() => setDirty(true)}>
      <fieldset className="fields pairs" disabled={!isAdmin}>
        <TextField
          {...COUNT}
          name="perWorkspace"
          label={t("limits.perWorkspace")}
          defaultValue={settings.max_parallel_steps}
        />
        <TextField
          {...COUNT}
          name="perPlan"
          label={t("limits.perPlan")}
          defaultValue={settings.max_parallel_steps_per_plan}
        />
        <TextField
          {...COUNT}
          min={0}
          name="depth"
          label={t("limits.depth")}
          hint={t("limits.depthHint")}
          defaultValue={settings.max_delegation_depth}
        />
        <TextField
          {...DOLLARS}
          name="budget"
          label={t("limits.budget")}
          hint={t("limits.budgetHint")}
          defaultValue={settings.max_monthly_cost_usd ?? ""}
        />
      </fieldset>
      {isAdmin && <SaveBar change={configure} isDirty={isDirty} />}
    </Form>
  );
}
