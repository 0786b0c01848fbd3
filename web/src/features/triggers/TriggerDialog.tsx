/** Makes a trigger, or edits one. */

import { t } from "i18next";
import { useState } from "react";
import { useList, useWrite } from "@/api/hooks";
import type { Trigger } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { optionsOf, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { useNewNameCheck } from "@/ui/newName";
import { pairsOf } from "@/ui/PairsField";
import { Loaded, together } from "@/ui/states";
import { LAUNCH_FIELDS, LAUNCHES, launchOf, PipelineFields, PlanFields } from "./launchFields";
import { OCCASION_FIELDS, OccasionFields, occasionOf, OCCASIONS } from "./occasionFields";

export function TriggerDialog({ trigger, onClose }: { trigger?: Trigger; onClose: () => void }) {
  const checkName = useNewNameCheck("trigger.list");
  const save = useWrite("trigger.save", { check: trigger ? undefined : checkName });
  const choices = together(useList("repo.list", {}), useList("agent.list", {}), useList("pipeline.list", {}));
  // `trigger` is read again every few seconds, and that must not change the form.
  const [opened] = useState(trigger);
  const [occasion, setOccasion] = useState(opened?.on.kind ?? "label");
  const [launch, setLaunch] = useState(opened?.starts.kind ?? "plan");
  const plan = opened?.starts.kind === "plan" ? opened.starts : undefined;
  const pipeline = opened?.starts.kind === "pipeline" ? opened.starts : undefined;
  const [input, setInput] = useState(() => pairsOf(pipeline?.input ?? {}));

  const submit = (values: Values) =>
    save.mutateAsync({
      name: trigger?.name ?? values.text("name"),
      on: occasionOf(occasion, values),
      starts: launchOf(launch, values, input),
      enabled: trigger?.enabled,
    });

  return (
    <FormDialog
      title={t(trigger ? "triggers.edit" : "triggers.create")}
      action={t("common.save")}
      disabled={!choices.data}
      change={save}
      fields={["name", ...OCCASION_FIELDS[occasion], ...LAUNCH_FIELDS[launch]]}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField required name="name" label={t("common.name")} readOnly={!!trigger} defaultValue={opened?.name} />
      <Loaded query={choices}>
        {([repos, agents, pipelines]) => (
          <>
            <SelectField
              label={t("triggers.on")}
              hint={t(`triggers.occasionHint.${occasion}`)}
              options={optionsOf(OCCASIONS, (it) => t(`triggers.occasion.${it}`))}
              value={occasion}
              onChange={(event) => setOccasion(event.target.value as typeof occasion)}
            />
            <OccasionFields kind={occasion} stored={opened?.on} repos={repos} />
            <SelectField
              label={t("triggers.starts")}
              options={optionsOf(LAUNCHES, (it) => t(`triggers.launch.${it}`))}
              value={launch}
              onChange={(event) => setLaunch(event.target.value as typeof launch)}
            />
            {launch === "plan" ? (
              <PlanFields stored={plan} agents={agents} repos={repos} needsPrompt={occasion === "schedule"} />
            ) : (
              <PipelineFields stored={pipeline} pipelines={pipelines} input={input} onInput={setInput} />
            )}
          </>
        )}
      </Loaded>
    </FormDialog>
  );
}
