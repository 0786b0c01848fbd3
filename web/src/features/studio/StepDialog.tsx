/** The dialog that adds or edits a step. What is typed in it outlasts whatever happens to the plan meanwhile. */

import { t } from "i18next";
import { useState } from "react";
import { useNames, useRead } from "@/api/hooks";
import type { Plan } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { Choice, optionsOf, SelectField, TextArea, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Callout } from "@/ui/states";
import { AmendmentReason, EndedNote } from "./dialogs";
import { applyEdit, changedFields, indexIn, type Node, type Place } from "./edits";
import { FieldChanges } from "./NodeChanges";
import { useRevising } from "./revising";

interface Props {
  plan: Plan;
  /** The step as it was when the dialog opened. Without it, a step is added. */
  opened?: Place;
  onRevised: (key: string) => void;
  onAmended: (revision: number) => void;
  onClose: () => void;
}

export function StepDialog({ plan, opened, onRevised, onAmended, onClose }: Props) {
  const { revision, nodes, isAmendment, canSave, change, saveNodes } = useRevising(plan, onAmended);
  const [firstRevision] = useState(revision);
  const [firstReason] = useState(plan.amendment?.reason?.trim() ?? "");
  const node = opened?.node;
  const [key, setKey] = useState(node?.key ?? "");
  const current = opened && nodes[indexIn(nodes, opened)];
  const otherKeys = nodes.filter((it) => it !== current).map((it) => it.key);
  // Dependents follow a step to its new key, so taking another step's key would hand them over to that one.
  const isKeyTaken = key !== current?.key && otherKeys.includes(key);
  // A draft may depend on keys that name no other step, and those must be here to be unticked.
  const choices = new Set([...otherKeys, ...(node?.dependsOn ?? [])]);

  const submit = async (values: Values) => {
    const edited = nodeFrom(values);
    const isSameStep = node && current && changedFields(node, edited).length === 0;
    if (isSameStep && values.text("reason") === firstReason) return;
    await saveNodes(applyEdit(nodes, opened, edited), values.optional("reason"));
    if (!isAmendment) onRevised(edited.key);
  };

  return (
    <FormDialog
      wide
      title={t(node ? "studio.editStep" : "studio.addStep")}
      action={t(isAmendment ? "amendment.propose" : "studio.saveRevision")}
      disabled={!canSave}
      change={change}
      onSubmit={submit}
      onClose={onClose}
    >
      <EndedNote plan={plan} />
      <div className="fields">
        <TextField required name="title" label={t("studio.title")} defaultValue={node?.title} />
        <TextField
          required
          code
          ref={(input) => input?.setCustomValidity(isKeyTaken ? t("pipelines.keyTaken") : "")}
          name="key"
          label={t("studio.key")}
          hint={isKeyTaken ? t("pipelines.keyTaken") : undefined}
          defaultValue={node?.key}
          onChange={(event) => setKey(event.target.value.trim())}
        />
        <RepoField spaceId={plan.space_id} value={node?.repo} />
      </div>
      <TextArea required name="description" label={t("studio.description")} defaultValue={node?.description} />
      <fieldset className="field" hidden={choices.size === 0}>
        <legend>{t("studio.dependsOn")}</legend>
        <div className="dependency-choices">
          {[...choices].map((key) => (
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
      <div>
        <Choice name="checkNetwork" defaultChecked={!!node?.checkNetwork}>
          {t("studio.checkNetwork")}
        </Choice>
        <Choice name="review" defaultChecked={!!node?.review}>
          {t("studio.review")}
        </Choice>
      </div>
      {isAmendment && <AmendmentReason plan={plan} />}
      {(revision !== firstRevision || (node && !current)) && (
        <div className="stack tight" role="status">
          <Callout tone="warn">
            {t(node && !current ? "studio.stepGone" : "studio.editOvertaken", { revision })}
          </Callout>
          {current && <FieldChanges before={node} after={current} />}
        </div>
      )}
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
    paths: values.lines("paths"),
    check: values.optional("check"),
    checkNetwork: values.text("checkNetwork") ? true : undefined,
    review: values.text("review") ? true : undefined,
  };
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
