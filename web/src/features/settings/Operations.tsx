/** The switch that pauses a workspace, and how long its conversations are kept. */

import { t } from "i18next";
import { DAYS } from "@/ui/fields";
import { Page } from "@/ui/layout";
import { Callout } from "@/ui/states";
import { NumbersForm } from "./NumbersForm";
import { SettingSwitch, WithSettings } from "./WithSettings";

export function Operations() {
  const retention = {
    ...DAYS,
    name: "retention_days",
    label: t("operations.retention"),
    hint: t("operations.retentionHint"),
  } as const;
  return (
    <Page title={t("settings.operations")} hint={t("operations.hint")}>
      <WithSettings>
        {(settings) => (
          <>
            {settings.quota.paused && <Callout tone="warn">{t("operations.operatorPaused")}</Callout>}
            <SettingSwitch name="paused" settings={settings} />
            <NumbersForm settings={settings} fields={[retention]} />
          </>
        )}
      </WithSettings>
    </Page>
  );
}
