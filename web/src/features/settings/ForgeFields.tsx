/** Where a repository's deliveries get their pull requests. */

import { t } from "i18next";
import { useList } from "@/api/hooks";
import type { Repo } from "@/api/types";
import { optionsOf, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Section } from "@/ui/layout";

const KINDS = ["github", "gitlab", "gitea"] as const;
const NAMES = { github: "GitHub", gitlab: "GitLab", gitea: "Gitea" };

export const FORGE_FIELDS = ["forge", "forge.token_secret"];

export function forgeOf(values: Values): Repo["forge"] {
  const kind = KINDS.find((it) => it === values.text("forge.kind"));
  return kind ? { kind, token_secret: values.optional("forge.token_secret"), api_url: values.optional("forge") } : null;
}

export function ForgeFields({ repo: { forge } }: { repo: Repo }) {
  const stored = useList("secret.list", {}).data ?? [];
  const secrets = new Set(["", forge?.token_secret ?? "", ...stored.map((it) => it.name)]);
  return (
    <Section title={t("forge.title")} hint={t("forge.hint")}>
      <div className="fields pairs">
        <SelectField
          name="forge.kind"
          label={t("forge.kind")}
          options={optionsOf(["", ...KINDS] as const, (it) => (it ? NAMES[it] : t("forge.none")))}
          defaultValue={forge?.kind ?? ""}
        />
        <SelectField
          name="forge.token_secret"
          label={t("forge.token")}
          hint={t("forge.tokenHint")}
          options={optionsOf([...secrets], (it) => it || t("forge.none"))}
          defaultValue={forge?.token_secret ?? ""}
        />
        {/* The server names the forge as a whole when it cannot tell where its API is. */}
        <TextField
          code
          name="forge"
          label={t("forge.api")}
          hint={t("forge.apiHint")}
          defaultValue={forge?.api_url ?? ""}
        />
      </div>
    </Section>
  );
}
