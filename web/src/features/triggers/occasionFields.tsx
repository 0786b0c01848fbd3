/** The controls for what sets a trigger off. */

import { t } from "i18next";
import type { Repo, Schemas } from "@/api/types";
import { SelectField, SuggestField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { SecretField } from "@/ui/SecretField";

type Occasion = Schemas["Occasion"];

export const OCCASIONS = ["label", "mention", "webhook", "schedule"] as const;

export const OCCASION_FIELDS = {
  label: ["on.repo_id", "on.label"],
  mention: ["on.repo_id", "on.mention"],
  webhook: ["on.secret"],
  schedule: ["on.cron", "on.time_zone"],
};

export function occasionOf(kind: Occasion["kind"], values: Values): Occasion {
  switch (kind) {
    case "label":
      return { kind, repo_id: values.text("on.repo_id"), label: values.text("on.label") };
    case "mention":
      return { kind, repo_id: values.text("on.repo_id"), mention: values.text("on.mention") };
    case "webhook":
      return { kind, secret: values.text("on.secret") };
    case "schedule":
      return { kind, cron: values.text("on.cron"), time_zone: values.optional("on.time_zone") };
  }
}

interface Props {
  kind: Occasion["kind"];
  stored?: Occasion;
  repos: Repo[];
}

export function OccasionFields({ kind, stored, repos }: Props) {
  switch (kind) {
    case "label":
    case "mention":
      return <IssueFields kind={kind} stored={stored} repos={repos} />;
    case "webhook":
      return (
        <SecretField
          required
          canGenerate
          name="on.secret"
          label={t("forge.webhookSecret")}
          hint={t("triggers.secretHint")}
          defaultValue={stored?.kind === kind ? stored.secret : ""}
        />
      );
    case "schedule":
      return <ScheduleFields stored={stored?.kind === kind ? stored : undefined} />;
  }
}

function IssueFields({ kind, stored, repos }: Props & { kind: "label" | "mention" }) {
  const repoId = stored && "repo_id" in stored ? stored.repo_id : undefined;
  // One that has lost its forge stays, so that saving does not quietly choose another.
  const watchable = repos.filter((it) => it.forge || it.id === repoId);
  const words = {
    label: stored?.kind === "label" ? stored.label : "naqsha",
    mention: stored?.kind === "mention" ? stored.mention : "@naqsha",
  };
  return (
    <div className="fields">
      <SelectField
        required
        name="on.repo_id"
        label={t("common.repository")}
        hint={watchable.length === 0 ? t("triggers.noForge") : undefined}
        options={watchable.map((it) => ({ value: it.id, label: it.name }))}
        defaultValue={repoId}
      />
      <TextField
        key={kind}
        required
        code
        name={`on.${kind}`}
        label={t(`triggers.${kind}`)}
        defaultValue={words[kind]}
      />
    </div>
  );
}

function ScheduleFields({ stored }: { stored?: Extract<Occasion, { kind: "schedule" }> }) {
  return (
    <div className="fields">
      <TextField
        required
        code
        name="on.cron"
        label={t("triggers.cron")}
        hint={t("triggers.cronHint")}
        placeholder="0 9 * * 1-5"
        defaultValue={stored?.cron}
      />
      <SuggestField
        code
        name="on.time_zone"
        label={t("triggers.zone")}
        hint={t("triggers.zoneHint")}
        suggestions={Intl.supportedValuesOf("timeZone")}
        defaultValue={stored?.time_zone ?? ""}
      />
    </div>
  );
}
