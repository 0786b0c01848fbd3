/** What a view shows while it loads, when it has nothing, and when it fails. */

import { t } from "i18next";
import { CircleAlert, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError, Unanswered } from "@/api/client";
import { useNames } from "@/api/hooks";
import { useStanding } from "@/api/lapse";
import { Button } from "./Button";
import { needsNames, plainWords } from "./plainWords";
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
function headline(error: Error) {
  if (error instanceof Unanswered) return t("problem.unanswered");
  return t(`problem.${error instanceof ApiError ? error.code : "internal"}`, { defaultValue: t("problem.internal") });
}

/** It leaves by itself once it is no longer true. */
export function Failure({ error: latest }: { error: Error | null }) {
  const error = useStanding(latest);
  if (!error) return null;
  return (
    <div className="grow" role="alert">
      <Callout tone="bad">
        <strong>{headline(error)}</strong>
        <Explanation text={error instanceof Unanswered ? t("problem.unansweredHint") : error.message} />
      </Callout>
    </div>
  );
}

/** A sentence of the server's, in the page's words. */
export function Explanation({ text }: { text: string }) {
  return needsNames(text) ? <ExplanationWithNames text={text} /> : <Remark text={plainWords(text)} />;
}

/** It stands apart because a failure may show outside any workspace, where no names can be read. */
function ExplanationWithNames({ text }: { text: string }) {
  const names = useNames();
  return <Remark text={plainWords(text, (id) => names.member(id) ?? names.agent(id) ?? names.repo(id))} />;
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
