/** What differs between two versions of a step, field by field. */

import { t } from "i18next";
import type { ReactNode } from "react";
import type { Schemas } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { compareTexts, DiffLines } from "@/ui/Diff";
import { FIELDS } from "./edits";

type Node = Schemas["Node"];

const TONES = { added: "good", changed: "warn", removed: "bad" } as const;

interface Props {
  kind: keyof typeof TONES;
  before?: Node;
  after?: Node;
  buttons?: ReactNode;
  children?: ReactNode;
}

export function NodeChange({ kind, before, after, buttons, children }: Props) {
  const node = after ?? before;
  return (
    <article className="card padded stack tight" aria-label={node?.key}>
      <div className="row">
        <Badge tone={TONES[kind]}>{t(`comparison.${kind}`)}</Badge>
        <code>{node?.key}</code>
        <span className="grow truncate muted">
          <bdi>{node?.title}</bdi>
        </span>
        {buttons}
      </div>
      {children}
      <FieldChanges before={before} after={after} />
    </article>
  );
}

const textOf = (value?: string | string[] | boolean | null) =>
  value === true ? t("comparison.yes") : [value || []].flat().join("\n");

export function FieldChanges({ before, after }: { before?: Node; after?: Node }) {
  return FIELDS.map(([field, label]) => (
    <FieldChange key={field} name={t(label)} before={textOf(before?.[field])} after={textOf(after?.[field])} />
  ));
}

export function FieldChange({ name, before, after }: { name: string; before: string; after: string }) {
  if (before === after) return null;
  return (
    <div className="field-change">
      <p className="caption">{name}</p>
      <DiffLines lines={compareTexts(before, after)} />
    </div>
  );
}
