/** The dialogs that edit a plan. */

import { t } from "i18next";
import { useState } from "react";
import { useNames, useRead, useWrite } from "@/api/hooks";
import type { Body, Plan } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { Choice, optionsOf, SelectField, TextArea, TextField } from "@/ui/fields";
import { removeNode, replaceNode } from "@/ui/flow/edits";
import type { Values } from "@/ui/Form";
import { type Node, nodesOf } from "./edits";

interface Props {
  plan: Plan;
  onClose: () => void;
}

/** An edit is made on the revision that its dialog opened on, and is refused if there has been another since. */
function useRevision(current: Plan) {
  const [plan] = useState(current);
  const change = useWrite("plan.revise");
  const save = (edit: Pick<Body<"plan.revise">, "goal" | "nodes">) =>
    change.mutateAsync({ plan_id: plan.id, revision: plan.revision, ...edit });
  return { nodes: nodesOf(plan), change, save };
}

export function GoalDialog({ plan, onClose }: Props) {
  const { change, save } = useRevision(plan);
  return (
    <FormDialog
      title={t("studio.editGoal")}
      action={t("studio.saveRevision")}
      change={change}
      onSubmit={(values) => save({ goal: values.text("goal") })}
      onClose={onClose}
    >
      <TextArea required name="goal" label={t("panel.goal")} defaultValue={plan.goal} />
    </FormDialog>
  );
}

function nodeFrom(values: Values): Node {
  return {
    key: values.text("key"),
    title: values.text("title"),
    description: values.text("description"),
    dependsOn: values.all("dependsOn"),
    repo: values.optional("repo"),
    paths: values
      .text("paths")
      .split("\n")
      .map((it) => it.trim())
      .filter(Boolean),
    check: values.optional("check"),
    checkNetwork: values.text("checkNetwork") ? true : undefined,
  };
}

/** Without an index, it adds a step. */
export function StepDialog({
  plan,
  index,
  onSaved,
  onClose,
}: Props & { index?: number; onSaved: (key: string) => void }) {
  const { nodes, change, save } = useRevision(plan);
  const node = index === undefined ? undefined : nodes[index];
  // A draft may depend on keys that name no other step, and those must be here to be unticked.
  const keys = new Set([...nodes.filter((it) => it !== node).map((it) => it.key), ...(node?.dependsOn ?? [])]);

  const submit = async (values: Values) => {
    const edited = nodeFrom(values);
    await save({ nodes: index === undefined ? [...nodes, edited] : replaceNode(nodes, index, edited) });
    onSaved(edited.key);
  };

  return (
    <FormDialog
      wide
      title={t(node ? "studio.editStep" : "studio.addStep")}
      action={t("studio.saveRevision")}
      change={change}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="fields">
        <TextField required name="title" label={t("studio.title")} defaultValue={node?.title} />
        <TextField required code name="key" label={t("studio.key")} defaultValue={node?.key} />
        <RepoField spaceId={plan.space_id} value={node?.repo} />
      </div>
      <TextArea required name="description" label={t("studio.description")} defaultValue={node?.description} />
      <fieldset className="field" hidden={keys.size === 0}>
        <legend>{t("studio.dependsOn")}</legend>
        <div className="dependency-choices">
          {[...keys].map((key) => (
            <Choice key={key} name="dependsOn" value={key} defaultChecked={node?.dependsOn.includes(key)}>
              <code>{key}</code>
            </Choice>
          ))}
        </div>
      </fieldset>
      <div className="fields">
        <TextArea
          code
          name="paths"
          rows={2}
          label={t("studio.paths")}
          hint={t("studio.pathsHint")}
          defaultValue={node?.paths?.join("\n")}
        />
        <TextArea
          code
          name="check"
          rows={2}
          label={t("studio.check")}
          hint={t("studio.checkHint")}
          defaultValue={node?.check ?? ""}
        />
      </div>
      <Choice name="checkNetwork" defaultChecked={!!node?.checkNetwork}>
        {t("studio.checkNetwork")}
      </Choice>
    </FormDialog>
  );
}

function RepoField({ spaceId, value }: { spaceId: string; value?: string | null }) {
  const names = useNames();
  const repos = useRead("space.get", { space_id: spaceId }).data?.repo_ids.map(names.repo) ?? [];
  if (repos.length < 2 && !value) return null;
  const options = optionsOf(
    [...new Set(["", value ?? "", ...repos.map((it) => it ?? "")])],
    (it) => it || t("common.none"),
  );
  return <SelectField name="repo" label={t("common.repository")} options={options} defaultValue={value ?? ""} />;
}

export function RemoveStepDialog({ plan, index, onClose }: Props & { index: number }) {
  const { nodes, change, save } = useRevision(plan);
  return (
    <FormDialog
      danger
      title={t("studio.removeStep")}
      action={t("common.remove")}
      change={change}
      onSubmit={() => save({ nodes: removeNode(nodes, index) })}
      onClose={onClose}
    >
      <strong dir="auto">{nodes[index]?.title}</strong>
      <p className="muted">{t("studio.removeStepHint")}</p>
    </FormDialog>
  );
}
