/** What a view shows while it loads, when it has nothing, and when it fails. */

import { t } from "i18next";
import { CircleAlert, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError } from "@/api/client";
import { useNames } from "@/api/hooks";
import { Button } from "./Button";
import { namesPerson, plainWords } from "./plainWords";
import { Remark } from "./Remark";

export function Loading() {
  return (
    <div className="blank loading" role="status">
      <LoaderCircle className="spin" />
      <span className="visually-hidden">{t("common.loading")}</span>
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  hint?: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps) {
  return (
    <div className="blank">
      <Icon />
      <strong>{title}</strong>
      <Remark className="muted" text={hint} />
      {children}
    </div>
  );
}

const CALLOUT_ICONS = { neutral: Info, warn: TriangleAlert, bad: CircleAlert };

export function Callout({ tone = "neutral", children }: { tone?: keyof typeof CALLOUT_ICONS; children: ReactNode }) {
  const Icon = CALLOUT_ICONS[tone];
  return (
    <div className="callout" data-tone={tone}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}

/** The kind of problem, in the person's language. The server's detail is in English. */
const headline = (error: Error) =>
  t(`problem.${error instanceof ApiError ? error.code : "internal"}`, { defaultValue: t("problem.internal") });

export function Failure({ error }: { error: Error | null }) {
  if (!error) return null;
  return (
    <div className="grow" role="alert">
      <Callout tone="bad">
        <strong>{headline(error)}</strong>
        {namesPerson(error.message) ? (
          <DetailWithNames text={error.message} />
        ) : (
          <Remark text={plainWords(error.message)} />
        )}
      </Callout>
    </div>
  );
}

/** It stands apart because a failure may show outside any workspace, where no names can be read. */
function DetailWithNames({ text }: { text: string }) {
  return <Remark text={plainWords(text, useNames().member)} />;
}

export function Failed({ error, onRetry }: { error: Error; onRetry: () => void }) {
  return (
    <div className="fill" role="alert">
      <Empty icon={CircleAlert} title={headline(error)} hint={plainWords(error.message)}>
        <Button onClick={onRetry}>{t("common.tryAgain")}</Button>
      </Empty>
    </div>
  );
}

interface Query<Data> {
  data?: Data;
  error: Error | null;
  refetch: () => unknown;
}

/** Several queries as one, which has its data once they all have. */
export function together<All extends unknown[]>(...queries: { [At in keyof All]: Query<All[At]> }): Query<All> {
  return {
    data: queries.every((it) => it.data !== undefined) ? (queries.map((it) => it.data) as All) : undefined,
    error: queries.find((it) => it.error)?.error ?? null,
    refetch: () => queries.map((it) => it.refetch()),
  };
}

interface LoadedProps<Data> {
  query: Query<Data>;
  /** Stands for a list with no items. */
  empty?: ReactNode;
  children: (data: Data) => ReactNode;
}

/** Data that was once loaded stays in view when reading it again fails. */
export function Loaded<Data>({ query: { data, error, refetch }, empty, children }: LoadedProps<Data>) {
  if (data === undefined) return error ? <Failed error={error} onRetry={() => void refetch()} /> : <Loading />;
  return empty && Array.isArray(data) && data.length === 0 ? empty : children(data);
}
