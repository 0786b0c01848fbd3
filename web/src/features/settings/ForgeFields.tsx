/** Where a repository's deliveries get their pull requests, and what is done about those afterwards. */

import { t } from "i18next";
import { useState } from "react";
import { useWorkspace } from "@/api/session";
import type { Forge, Repo } from "@/api/types";
import { Copyable } from "@/ui/Code";
import { Choice, FieldGroup, optionsOf, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Section } from "@/ui/layout";
import { SecretField } from "@/ui/SecretField";

const KINDS = ["github", "gitlab", "gitea"] as const;
const NAMES = { github: "GitHub", gitlab: "GitLab", gitea: "Gitea" };
const CREDENTIALS = ["token", "app"] as const;
const ON_CONFLICT = ["merge", "rebase", "leave"] as const;

export const FORGE_FIELDS = [
  "forge",
  "forge.token_secret",
  "forge.app.id",
  "forge.app.key_secret",
  "forge.webhook_secret",
];

/** A setting that was left out, and is still at its default, stays left out. So an untouched forge is not sent. */
function edited<Value>(value: Value, stored: Value | null | undefined, usual: Value) {
  return value === (stored ?? usual) ? stored : value;
}

/** Its fields are in the server's order, in which it is compared with what is stored. */
export function forgeOf(values: Values, stored: Repo["forge"]): Repo["forge"] {
  const kind = KINDS.find((it) => it === values.text("forge.kind"));
  if (!kind) return null;
  const app = { id: values.text("forge.app.id"), key_secret: values.text("forge.app.key_secret") };
  return {
    kind,
    token_secret: values.optional("forge.token_secret"),
    api_url: values.optional("forge"),
    app: values.text("forge.credential") === "app" ? app : undefined,
    webhook_secret: values.optional("forge.webhook_secret"),
    answer_reviews: edited(!!values.text("forge.answer_reviews"), stored?.answer_reviews, true),
    mend_ci: edited(!!values.text("forge.mend_ci"), stored?.mend_ci, true),
    on_conflict: edited(values.choice<(typeof ON_CONFLICT)[number]>("forge.on_conflict"), stored?.on_conflict, "merge"),
  };
}

export function ForgeFields({ repo }: { repo: Repo }) {
  const forge = repo.forge ?? undefined;
  const [kind, setKind] = useState<string>(forge?.kind ?? "");
  return (
    <Section title={t("forge.title")} hint={t("forge.hint")}>
      <div className="fields pairs">
        <SelectField
          name="forge.kind"
          label={t("forge.kind")}
          options={optionsOf(["", ...KINDS] as const, (it) => (it ? NAMES[it] : t("forge.none")))}
          value={kind}
          onChange={(event) => setKind(event.target.value)}
        />
        {kind && (
          <>
            {/* The server names the forge as a whole when it cannot tell where its API is. */}
            <TextField
              code
              name="forge"
              label={t("forge.api")}
              hint={t("forge.apiHint")}
              defaultValue={forge?.api_url ?? ""}
            />
            <CredentialFields forge={forge} offersApp={kind === "github"} />
          </>
        )}
      </div>
      {kind && <WebhookFields repoId={repo.id} forge={forge} />}
      {kind && <UpkeepFields forge={forge} />}
    </Section>
  );
}

function CredentialFields({ forge, offersApp }: { forge?: Forge; offersApp: boolean }) {
  const [credential, setCredential] = useState(forge?.app ? "app" : "token");
  return (
    <>
      {offersApp && (
        <SelectField
          name="forge.credential"
          label={t("forge.credential")}
          options={optionsOf(CREDENTIALS, (it) => t(`forge.credentials.${it}`))}
          value={credential}
          onChange={(event) => setCredential(event.target.value)}
        />
      )}
      {offersApp && credential === "app" ? (
        <>
          <TextField
            required
            code
            name="forge.app.id"
            label={t("forge.appId")}
            hint={t("forge.appIdHint")}
            defaultValue={forge?.app?.id}
          />
          <SecretField
            required
            name="forge.app.key_secret"
            label={t("forge.appKey")}
            hint={t("forge.appKeyHint")}
            defaultValue={forge?.app?.key_secret}
          />
        </>
      ) : (
        <SecretField
          name="forge.token_secret"
          label={t("forge.token")}
          hint={t("forge.tokenHint")}
          defaultValue={forge?.token_secret}
        />
      )}
    </>
  );
}

function WebhookFields({ repoId, forge }: { repoId: string; forge?: Forge }) {
  const url = `${location.origin}/api/v1/workspaces/${useWorkspace().id}/repos/${repoId}/webhook`;
  return (
    <div className="fields pairs forge-group">
      <SecretField
        canGenerate
        name="forge.webhook_secret"
        label={t("forge.webhookSecret")}
        hint={t("forge.webhookSecretHint")}
        defaultValue={forge?.webhook_secret}
      />
      <Copyable label={t("forge.webhookUrl")} hint={t("forge.webhookUrlHint")} text={url} />
    </div>
  );
}

function UpkeepFields({ forge }: { forge?: Forge }) {
  return (
    <div className="fields pairs forge-group">
      <FieldGroup label={t("forge.upkeep")}>
        <Choice name="forge.answer_reviews" defaultChecked={forge?.answer_reviews ?? true}>
          {t("forge.answerReviews")}
        </Choice>
        <Choice name="forge.mend_ci" defaultChecked={forge?.mend_ci ?? true}>
          {t("forge.mendCi")}
        </Choice>
      </FieldGroup>
      <SelectField
        name="forge.on_conflict"
        label={t("forge.onConflict")}
        options={optionsOf(ON_CONFLICT, (it) => t(`forge.onConflicts.${it}`))}
        defaultValue={forge?.on_conflict ?? "merge"}
      />
    </div>
  );
}
