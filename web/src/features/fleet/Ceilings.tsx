/** The limits of one workspace that its own admins cannot lift. */

import { useQuery } from "@tanstack/react-query";
import { t } from "i18next";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { readQuery, useList, useWrite } from "@/api/hooks";
import { useWorkspace } from "@/api/session";
import type { Schemas, Settings, Workspace } from "@/api/types";
import { useParam } from "@/ui/address";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Choice, DOLLARS, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { formatCount, formatDollars, isolate } from "@/ui/format";
import { Detail, Section } from "@/ui/layout";
import { Loaded } from "@/ui/states";
import { LIVE } from "./live";

type Quota = Schemas["Quota"];

const NUMBERS = ["max_parallel_steps", "max_monthly_cost_usd"] as const;

export function Ceilings() {
  const here = useWorkspace();
  const workspaces = useList("workspace.list", {}).data ?? [here];
  const [chosenId, choose] = useParam("workspace");
  const workspace = workspaces.find((it) => it.id === chosenId) ?? here;
  const settings = useQuery({ ...readQuery(workspace.id, "workspace.settings", {}), ...LIVE });
  return (
    <Section title={t("fleet.ceilings")} hint={t("fleet.ceilingsHint")}>
      <div className="card padded stack">
        <SelectField
          label={t("settings.workspace")}
          options={workspaces.map((it) => ({ value: it.id, label: it.name }))}
          value={workspace.id}
          onChange={({ target }) => choose(target.value)}
        />
        <Loaded query={settings}>
          {(settings) => <QuotaView key={workspace.id} workspace={workspace} quota={(settings as Settings).quota} />}
        </Loaded>
      </div>
    </Section>
  );
}

interface Props {
  workspace: Workspace;
  quota: Quota;
}

function QuotaView({ workspace, quota }: Props) {
  const [isEditing, setEditing] = useState(false);
  const { max_parallel_steps: steps, max_monthly_cost_usd: cost, paused } = quota;
  return (
    <>
      <dl className="details">
        <Detail term={t("fleet.mostSteps")}>{steps == null ? t("common.none") : formatCount(steps)}</Detail>
        <Detail term={t("fleet.mostCost")}>
          {cost == null ? t("common.none") : <span className="figure">{formatDollars(cost)}</span>}
        </Detail>
        <Detail term={t("fleet.operatorPause")}>{t(paused ? "state.paused" : "common.none")}</Detail>
      </dl>
      <div>
        <Button icon={Pencil} onClick={() => setEditing(true)}>
          {t("fleet.editCeilings")}
        </Button>
      </div>
      {isEditing && <QuotaDialog workspace={workspace} quota={quota} onClose={() => setEditing(false)} />}
    </>
  );
}

function QuotaDialog({ workspace, quota, onClose }: Props & { onClose: () => void }) {
  const set = useWrite("server.set_quota");
  const [opened] = useState(quota);
  // Sending only what was edited keeps what another server admin has changed in the rest.
  const submit = (values: Values) => {
    const edited = NUMBERS.filter((name) => values.number(name) !== (opened[name] ?? undefined));
    const paused = !!values.text("paused");
    return set.mutateAsync({
      workspace_id: workspace.id,
      ...Object.fromEntries(edited.map((name) => [name, values.number(name) ?? null])),
      paused: paused === !!opened.paused ? undefined : paused,
    });
  };
  return (
    <FormDialog
      title={t("fleet.ceilingsTitle", { name: isolate(workspace.name) })}
      action={t("common.save")}
      change={set}
      fields={NUMBERS}
      onSubmit={submit}
      onClose={onClose}
    >
      <p className="muted">{t("fleet.lowersHint")}</p>
      <TextField
        type="number"
        min={1}
        dir="ltr"
        name="max_parallel_steps"
        label={t("fleet.mostSteps")}
        defaultValue={opened.max_parallel_steps ?? ""}
      />
      <TextField
        {...DOLLARS}
        name="max_monthly_cost_usd"
        label={t("fleet.mostCost")}
        hint={t("limits.pricesLocked")}
        defaultValue={opened.max_monthly_cost_usd ?? ""}
      />
      <Choice name="paused" defaultChecked={opened.paused}>
        {t("settings.switch.paused")}
      </Choice>
    </FormDialog>
  );
}
