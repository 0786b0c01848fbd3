/** The switch that pauses a workspace, and how long its conversations are kept. */

import { t } from "i18next";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import { DAYS, TextField } from "@/ui/fields";
import { Form, type Values } from "@/ui/Form";
import { Page } from "@/ui/layout";
import { SaveBar } from "./SaveBar";
import { SettingSwitch, WithSettings } from "./WithSettings";

export function Operations() {
  return (
    <Page title={t("settings.operations")} hint={t("operations.hint")}>
      <WithSettings>
        {(settings) => (
          <>
            <SettingSwitch name="paused" settings={settings} />
            <Retention days={settings.retention_days} />
          </>
        )}
      </WithSettings>
    </Page>
  );
}

function Retention({ days }: { days: number | null }) {
  const isAdmin = useCan().configure;
  const configure = useWrite("workspace.configure");
  const [isDirty, setDirty] = useState(false);
  const submit = (values: Values) => {
    setDirty(false);
    configure.mutate({ retention_days: values.number("days") ?? null });
  };
  return (
    <Form className="card padded stack" onSubmit={submit} onChange={() => setDirty(true)}>
      <TextField
        {...DAYS}
        name="days"
        label={t("operations.retention")}
        hint={t("operations.retentionHint")}
        disabled={!isAdmin}
        defaultValue={days ?? ""}
      />
      {isAdmin && <SaveBar change={configure} isDirty={isDirty} />}
    </Form>
  );
}
