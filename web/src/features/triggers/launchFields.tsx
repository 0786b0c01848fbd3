/** The controls for what a trigger starts. */

import { t } from "i18next";
import type { Agent, Item, Repo, Schemas } from "@/api/types";
import { Choice, FieldGroup, SelectField, TextArea } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { type Pair, PairsField, recordOf } from "@/ui/PairsField";

type Launch = Schemas["Launch"];

export const LAUNCHES = ["plan", "pipeline"] as const;

export const LAUNCH_FIELDS = {
  plan: ["starts.agent_id", "starts.repo_ids", "starts.prompt"],
  pipeline: ["starts.pipeline_id", "starts.input"],
};

export function launchOf(kind: Launch["kind"], values: Values, input: Pair[]): Launch {
  if (kind === "pipeline") return { kind, pipeline_id: values.text("starts.pipeline_id"), input: recordOf(input) };
  return {
    kind,
    agent_id: values.text("starts.agent_id"),
    repo_ids: values.all("starts.repo_ids"),
    prompt: values.optional("starts.prompt"),
  };
}

/** A stored choice that no longer exists becomes a blank, so that saving does not quietly choose another. */
function choiceOf(items: { id: string; name: string }[], storedId?: string) {
  const options = items.map((it) => ({ value: it.id, label: it.name }));
  const isGone = storedId !== undefined && !items.some((it) => it.id === storedId);
  return isGone ? { options: [{ value: "", label: "" }, ...options] } : { options, defaultValue: storedId };
}

interface PlanProps {
  stored?: Extract<Launch, { kind: "plan" }>;
  agents: Agent[];
  repos: Repo[];
  needsPrompt: boolean;
}

export function PlanFields({ stored, agents, repos, needsPrompt }: PlanProps) {
  return (
    <>
      <SelectField
        required
        name="starts.agent_id"
        label={t("common.agent")}
        hint={agents.length === 0 ? t("agents.empty") : undefined}
        {...choiceOf(agents, stored?.agent_id)}
      />
      <FieldGroup
        label={t("settings.repositories")}
        hint={t(repos.length > 0 ? "triggers.reposHint" : "repos.empty")}
        fields={["starts.repo_ids"]}
      >
        {repos.map(({ id, name }) => (
          <Choice key={id} name="starts.repo_ids" value={id} defaultChecked={stored?.repo_ids?.includes(id)}>
            <bdi>{name}</bdi>
          </Choice>
        ))}
      </FieldGroup>
      <TextArea
        required={needsPrompt}
        rows={3}
        name="starts.prompt"
        label={t("triggers.prompt")}
        hint={t(needsPrompt ? "triggers.promptNeeded" : "triggers.promptHint")}
        defaultValue={stored?.prompt ?? ""}
      />
    </>
  );
}

interface PipelineProps {
  stored?: Extract<Launch, { kind: "pipeline" }>;
  pipelines: Item<"pipeline.list">[];
  input: Pair[];
  onInput: (input: Pair[]) => void;
}

export function PipelineFields({ stored, pipelines, input, onInput }: PipelineProps) {
  const words = {
    label: t("pipelines.inputs"),
    hint: t("triggers.inputHint"),
    name: t("triggers.inputName"),
    value: t("triggers.inputValue"),
    add: t("triggers.addInput"),
    remove: t("triggers.removeInput"),
  };
  return (
    <>
      <SelectField
        required
        name="starts.pipeline_id"
        label={t("pipelineRun.pipeline")}
        hint={pipelines.length === 0 ? t("triggers.noPipelines") : undefined}
        {...choiceOf(pipelines, stored?.pipeline_id)}
      />
      <PairsField field="starts.input" example="name" words={words} pairs={input} onChange={onInput} />
    </>
  );
}
