import { t } from "i18next";
import { useState } from "react";
import { useRead, useWrite } from "@/api/hooks";
import type { Fact, Policy } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { Field, SuggestField, TextArea, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { formatPercent } from "@/ui/format";

const CONFIDENCE_STEP = 5;

export function FactDialog({ fact, onClose }: { fact: Fact; onClose: () => void }) {
  const update = useWrite("memory_fact.update");
  // Until the slider moves, a confidence between two of its steps is left as it is.
  const [confidence, setConfidence] = useState<number>();
  const shown = confidence ?? fact.confidence;

  const save = (values: Values) =>
    update.mutateAsync({
      fact_id: fact.id,
      version: fact.version,
      domain: values.text("domain"),
      topic: values.text("topic"),
      content: values.text("content"),
      confidence,
    });

  return (
    <FormDialog
      title={t("memory.editFact")}
      action={t("common.save")}
      change={update}
      onSubmit={save}
      onClose={onClose}
    >
      <div className="fields">
        <DomainField value={fact.domain} />
        <TextField required name="topic" label={t("memory.topic")} defaultValue={fact.topic} />
      </div>
      <TextArea required name="content" rows={5} label={t("memory.content")} defaultValue={fact.content} />
      <Field label={t("memory.confidence")}>
        {(control) => (
          <div className="row">
            <input
              type="range"
              className="confidence"
              step={CONFIDENCE_STEP}
              min={0}
              max={100}
              value={Math.round((shown * 100) / CONFIDENCE_STEP) * CONFIDENCE_STEP}
              aria-valuetext={formatPercent(shown)}
              onChange={(event) => setConfidence(event.target.valueAsNumber / 100)}
              {...control}
            />
            <span className="figure">{formatPercent(shown)}</span>
          </div>
        )}
      </Field>
    </FormDialog>
  );
}

export function PolicyDialog({ policy, onClose }: { policy: Policy; onClose: () => void }) {
  const update = useWrite("memory_policy.update");
  const save = (values: Values) =>
    update.mutateAsync({
      policy_id: policy.id,
      version: policy.version,
      domain: values.text("domain"),
      rule: values.text("rule"),
    });
  return (
    <FormDialog
      title={t("memory.editPolicy")}
      action={t("common.save")}
      change={update}
      onSubmit={save}
      onClose={onClose}
    >
      <DomainField value={policy.domain} />
      <TextArea required name="rule" label={t("memory.rule")} defaultValue={policy.rule} />
    </FormDialog>
  );
}

function DomainField({ value }: { value: string }) {
  const domains = useRead("memory_domain.list", {}).data?.items.map((it) => it.name) ?? [];
  return <SuggestField required name="domain" label={t("memory.domain")} suggestions={domains} defaultValue={value} />;
}

export function DeleteDialog({ item, onClose }: { item: Fact | Policy; onClose: () => void }) {
  const deleteFact = useWrite("memory_fact.delete");
  const deletePolicy = useWrite("memory_policy.delete");
  const isPolicy = "rule" in item;
  return (
    <FormDialog
      danger
      title={t(isPolicy ? "memory.deletePolicy" : "memory.deleteFact")}
      action={t("common.delete")}
      change={isPolicy ? deletePolicy : deleteFact}
      onSubmit={() =>
        isPolicy ? deletePolicy.mutateAsync({ policy_id: item.id }) : deleteFact.mutateAsync({ fact_id: item.id })
      }
      onClose={onClose}
    >
      <p className="card padded verbatim" dir="auto">
        {isPolicy ? item.rule : item.content}
      </p>
      <p className="muted">{t(isPolicy ? "memory.deletePolicyHint" : "memory.deleteFactHint")}</p>
    </FormDialog>
  );
}
