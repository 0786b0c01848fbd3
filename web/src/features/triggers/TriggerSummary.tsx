/** What sets a trigger off, what it starts, and what is wrong with it. */

import { t } from "i18next";
import { Link } from "wouter";
import { useList, useNames } from "@/api/hooks";
import type { Trigger } from "@/api/types";
import { pipelinePath } from "@/ui/address";
import { CopyButton } from "@/ui/Code";
import { isolate, Moment } from "@/ui/format";
import { Detail } from "@/ui/layout";
import { Remark } from "@/ui/Remark";
import { Callout } from "@/ui/states";

export function TriggerSummary({ trigger: { on, starts, webhook_path, next_at, problem } }: { trigger: Trigger }) {
  const url = webhook_path && location.origin + webhook_path;
  return (
    <>
      <dl className="details">
        <Detail term={t("triggers.on")}>
          <Occasion on={on} />
        </Detail>
        <Detail term={t("triggers.starts")}>
          {starts.kind === "plan" ? <PlanLaunch agentId={starts.agent_id} /> : <PipelineLink id={starts.pipeline_id} />}
        </Detail>
        {starts.kind === "plan" && starts.prompt && (
          <Detail term={t("triggers.prompt")}>
            <bdi className="verbatim" dir="auto">
              {starts.prompt}
            </bdi>
          </Detail>
        )}
        {next_at && (
          <Detail term={t("triggers.next")}>
            <Moment at={next_at} />
          </Detail>
        )}
        {url && (
          <Detail term={t("forge.webhookUrl")}>
            <div className="row">
              <code>{url}</code>
              <CopyButton text={url} />
            </div>
          </Detail>
        )}
      </dl>
      {problem && (
        <Callout tone="warn">
          <strong>{t("triggers.problem")}</strong>
          <Remark text={problem} />
        </Callout>
      )}
    </>
  );
}

function Occasion({ on }: { on: Trigger["on"] }) {
  const names = useNames();
  const repo = (id: string) => isolate(names.repo(id) ?? t("common.unknown"));
  switch (on.kind) {
    case "label":
      return t("triggers.said.label", { label: isolate(on.label), repo: repo(on.repo_id) });
    case "mention":
      return t("triggers.said.mention", { mention: isolate(on.mention), repo: repo(on.repo_id) });
    case "webhook":
      return t("triggers.said.webhook", { secret: isolate(on.secret) });
    case "schedule":
      return (
        <>
          <code>{on.cron}</code> {t("triggers.said.schedule", { zone: isolate(on.time_zone ?? "UTC") })}
        </>
      );
  }
}

function PlanLaunch({ agentId }: { agentId: string }) {
  return t("triggers.said.plan", { agent: isolate(useNames().agent(agentId) ?? t("common.unknown")) });
}

function PipelineLink({ id }: { id: string }) {
  const pipelines = useList("pipeline.list", {}).data;
  const name = pipelines?.find((it) => it.id === id)?.name;
  if (!name) return pipelines && t("triggers.pipelineGone");
  return <Link href={pipelinePath(id)}>{t("triggers.said.pipeline", { name: isolate(name) })}</Link>;
}
