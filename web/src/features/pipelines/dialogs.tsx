/** The dialogs of pipelines and their runs. */

import { t } from "i18next";
import { useState } from "react";
import { useLocation } from "wouter";
import { useWrite } from "@/api/hooks";
import { keep } from "@/api/tabStorage";
import type { Pipeline } from "@/api/types";
import { pipelineRunPath } from "@/ui/address";
import { FormDialog } from "@/ui/Dialog";
import { TextArea, TextField } from "@/ui/fields";
import { Findings } from "@/ui/flow/Findings";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { useKept } from "@/ui/kept";
import { Callout } from "@/ui/states";
import { draftOf } from "./draft";
import { INPUT, inputFrom, inputsOf } from "./placeholders";

const MAX_KEY_LENGTH = 64;

interface Props {
  onClose: () => void;
}

/** It starts the version that it opened on, and no other. */
export function StartDialog({ pipeline: latest, onClose }: Props & { pipeline: Pipeline }) {
  const [, navigate] = useLocation();
  const [pipeline] = useState(latest);
  const start = useWrite("pipeline.start");
  const { id, version } = pipeline;
  const isOvertaken = latest.version !== version;
  const paths = inputsOf(draftOf(pipeline).nodes);
  // A control named like a form's own member, such as `elements`, would hide it.
  const fieldOf = (path: string) => `${INPUT}.${path}`;
  const draftOfField = (path: string) => `input:${id}:${path}`;
  const submit = async (values: Values) => {
    const input = inputFrom(paths.map((path) => [path, values.text(fieldOf(path))]));
    const run = await start.mutateAsync({ pipeline_id: id, version, input });
    for (const path of paths) keep(draftOfField(path), "");
    navigate(pipelineRunPath(run.id));
  };
  return (
    <FormDialog
      keepsDraft={false}
      title={t("pipelines.runTitle", { name: isolate(pipeline.name) })}
      action={t("pipelines.run")}
      disabled={isOvertaken}
      change={start}
      onSubmit={submit}
      onClose={onClose}
    >
      <p className="muted">{t("pipelines.version", { version })}</p>
      <Findings violations={[]} warnings={pipeline.warnings} />
      {paths.length === 0 && <p className="muted">{t("pipelines.noInputs")}</p>}
      {paths.map((path) => (
        <InputField key={path} name={fieldOf(path)} label={path} draftName={draftOfField(path)} />
      ))}
      {isOvertaken && (
        <div role="status">
          <Callout tone="warn">{t("pipelines.runOvertaken", { version: latest.version })}</Callout>
        </div>
      )}
    </FormDialog>
  );
}

/** What is typed is still there after a look at a newer version. */
function InputField({ draftName, ...field }: { name: string; label: string; draftName: string }) {
  const [text, setText] = useKept(draftName);
  return (
    <TextArea
      required
      ref={(box) => box?.setCustomValidity(text && !text.trim() ? t("pipelines.blankInput") : "")}
      rows={3}
      value={text}
      onChange={(event) => setText(event.target.value)}
      {...field}
    />
  );
}

export function DeleteDialog({ pipeline, onDeleted, onClose }: Props & { pipeline: Pipeline; onDeleted: () => void }) {
  const [, navigate] = useLocation();
  const remove = useWrite("pipeline.delete");
  const submit = async () => {
    await remove.mutateAsync({ pipeline_id: pipeline.id });
    onDeleted();
    navigate("/pipelines", { replace: true });
  };
  return (
    <FormDialog
      danger
      title={t("common.deleteTitle", { name: isolate(pipeline.name) })}
      action={t("common.delete")}
      change={remove}
      onSubmit={submit}
      onClose={onClose}
    >
      <p>{t("pipelines.deleteHint")}</p>
    </FormDialog>
  );
}

export function CancelRunDialog({ runId, onClose }: Props & { runId: string }) {
  const cancel = useWrite("pipeline_run.cancel");
  return (
    <FormDialog
      danger
      title={t("pipelineRun.cancelTitle")}
      action={t("pipelineRun.cancel")}
      dismissal={t("plan.keep")}
      change={cancel}
      onSubmit={() => cancel.mutateAsync({ pipeline_run_id: runId })}
      onClose={onClose}
    >
      <p>{t("pipelineRun.cancelHint")}</p>
    </FormDialog>
  );
}

export function DiscardDialog({ onDiscard, onClose }: Props & { onDiscard: () => void }) {
  return (
    <FormDialog
      danger
      title={t("pipelines.discardTitle")}
      action={t("common.discard")}
      onSubmit={onDiscard}
      onClose={onClose}
    >
      <p>{t("pipelines.discardHint")}</p>
    </FormDialog>
  );
}

export function RemoveNodeDialog({ nodeKey, onRemove, onClose }: Props & { nodeKey: string; onRemove: () => void }) {
  return (
    <FormDialog
      danger
      title={t("common.removeTitle", { name: isolate(nodeKey) })}
      action={t("common.remove")}
      onSubmit={onRemove}
      onClose={onClose}
    >
      <p>{t("pipelines.removeNodeHint")}</p>
    </FormDialog>
  );
}

interface KeyProps extends Props {
  value: string;
  taken: string[];
  onRename: (key: string) => void;
}

/** The editor knows a node by its key, so this is the one thing that is checked before a save. */
export function KeyDialog({ value, taken, onRename, onClose }: KeyProps) {
  const faultOf = (key: string) =>
    [...taken, INPUT].includes(key) ? t("pipelines.keyTaken") : /^[\w-]*$/.test(key) ? "" : t("pipelines.keyHint");
  return (
    <FormDialog
      title={t("pipelines.changeKey")}
      action={t("pipelines.changeKey")}
      onSubmit={(values) => onRename(values.text("key"))}
      onClose={onClose}
    >
      <TextField
        required
        code
        name="key"
        maxLength={MAX_KEY_LENGTH}
        label={t("studio.key")}
        hint={t("pipelines.keyHint")}
        defaultValue={value}
        onChange={({ target }) => target.setCustomValidity(faultOf(target.value))}
      />
    </FormDialog>
  );
}
