/** Corrects a fact. What is typed outlasts the dialog, a reload and someone else's edit. */

import { t } from "i18next";
import { useWrite } from "@/api/hooks";
import type { Fact } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { FactView } from "@/ui/FactView";
import { Field, TextArea, TextField } from "@/ui/fields";
import { formatPercent } from "@/ui/format";
import { nonBlankLines } from "@/ui/lines";
import { NewerVersion } from "@/ui/NewerVersion";
import { useUnsavedEdit } from "@/ui/unsavedEdit";
import { DomainField, ResumedEdit } from "./editParts";
import { useStored } from "./stored";

const CONFIDENCE_STEP = 5;

export function FactDialog({ opened, onClose }: { opened: Fact; onClose: () => void }) {
  const fact = useStored(opened).item;
  const { domain, topic, content, confidence } = fact;
  const sources = fact.sources.map((it) => it.path).join("\n");
  const edit = useUnsavedEdit(fact.id, { domain, topic, content, confidence, sources }, fact.version);
  const update = useWrite("memory_fact.update", { onSuccess: edit.markSaved });
  const { values, changes } = edit;

  const save = async (version: number) => {
    if (!edit.isDirty) return;
    // Sources that are sent are pinned anew, which would hide that the fact is stale.
    const paths = changes.sources === undefined ? undefined : nonBlankLines(changes.sources);
    const newPaths = paths?.join("\n") === sources ? undefined : paths;
    await update.mutateAsync({ fact_id: fact.id, version, ...changes, sources: newPaths });
    edit.discard();
  };

  return (
    <FormDialog
      keepsDraft={false}
      title={t("memory.editFact")}
      action={t("common.save")}
      dismissal={edit.isDirty ? t("edit.later") : undefined}
      change={update}
      fields={["domain", "topic", "content", "sources"]}
      onSubmit={() => save(edit.version)}
      onClose={onClose}
    >
      <ResumedEdit edit={edit} />
      <div className="fields">
        <DomainField value={values.domain} onChange={(event) => edit.change({ domain: event.target.value })} />
        <TextField
          required
          name="topic"
          label={t("memory.topic")}
          value={values.topic}
          onChange={(event) => edit.change({ topic: event.target.value })}
        />
      </div>
      <TextArea
        required
        name="content"
        rows={5}
        label={t("memory.content")}
        value={values.content}
        onChange={(event) => edit.change({ content: event.target.value })}
      />
      {fact.repo_id && (
        <TextArea
          code
          name="sources"
          rows={2}
          label={t("fact.sources")}
          hint={t("fact.sourcesHint")}
          value={values.sources}
          onChange={(event) => edit.change({ sources: event.target.value })}
        />
      )}
      <ConfidenceField value={values.confidence} onChange={(confidence) => edit.change({ confidence })} />
      {edit.isOvertaken && (
        <NewerVersion
          version={fact.version}
          isSaving={update.isPending}
          onSaveOver={() => void save(fact.version).then(onClose, () => {})}
        >
          <FactView fact={fact} />
        </NewerVersion>
      )}
    </FormDialog>
  );
}

/** Until the slider moves, a confidence between two of its steps is left as it is. */
function ConfidenceField({ value, onChange }: { value: number; onChange: (value: number) => void }) {
  return (
    <Field label={t("memory.confidence")}>
      {(control) => (
        <div className="row">
          <input
            type="range"
            className="confidence"
            step={CONFIDENCE_STEP}
            min={0}
            max={100}
            value={Math.round((value * 100) / CONFIDENCE_STEP) * CONFIDENCE_STEP}
            aria-valuetext={formatPercent(value)}
            onChange={(event) => onChange(event.target.valueAsNumber / 100)}
            {...control}
          />
          <span className="figure">{formatPercent(value)}</span>
        </div>
      )}
    </Field>
  );
}
