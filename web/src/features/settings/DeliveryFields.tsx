/** How a repository's commits and branches are made. An empty field stands for the server's setting. */

import { t } from "i18next";
import { useList } from "@/api/hooks";
import type { Repo } from "@/api/types";
import { optionsOf, SelectField, TextArea, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { Section } from "@/ui/layout";

export const deliveryOf = (values: Values) => ({
  git_name: values.optional("git_name") ?? null,
  git_email: values.optional("git_email") ?? null,
  signing_secret: values.optional("signing_secret") ?? null,
  branch_template: values.optional("branch_template") ?? null,
  message_template: values.optional("message_template") ?? null,
  max_file_mb: values.number("max_file_mb") ?? null,
});

export const DELIVERY_FIELDS = [
  "git_name",
  "git_email",
  "signing_secret",
  "branch_template",
  "message_template",
  "max_file_mb",
];

const BRANCH = {
  id: isolate("{id}"),
  shortId: isolate("{short_id}"),
  slug: isolate("{slug}"),
  usual: isolate("naqsha/{id}"),
};
const MESSAGE = { title: isolate("{title}"), summary: isolate("{summary}"), key: isolate("{key}") };

export function DeliveryFields({ repo }: { repo: Repo }) {
  const stored = useList("secret.list", {}).data ?? [];
  const secrets = new Set(["", repo.signing_secret ?? "", ...stored.map((it) => it.name)]);
  return (
    <Section title={t("delivery.title")} hint={t("delivery.hint")}>
      <div className="fields pairs">
        <TextField name="git_name" label={t("delivery.name")} defaultValue={repo.git_name ?? ""} />
        <TextField code name="git_email" label={t("delivery.email")} defaultValue={repo.git_email ?? ""} />
        <SelectField
          name="signing_secret"
          label={t("delivery.signing")}
          hint={t("delivery.signingHint")}
          options={optionsOf([...secrets], (it) => it || t("delivery.serverSetting"))}
          defaultValue={repo.signing_secret ?? ""}
        />
        <TextField
          type="number"
          min={1}
          dir="ltr"
          name="max_file_mb"
          label={t("delivery.maxFile")}
          hint={t("delivery.maxFileHint")}
          defaultValue={repo.max_file_mb ?? ""}
        />
        <TextField
          code
          name="branch_template"
          label={t("delivery.branch")}
          hint={t("delivery.branchHint", BRANCH)}
          defaultValue={repo.branch_template ?? ""}
        />
        <TextArea
          code
          rows={3}
          name="message_template"
          label={t("delivery.message")}
          hint={t("delivery.messageHint", MESSAGE)}
          defaultValue={repo.message_template ?? ""}
        />
      </div>
    </Section>
  );
}
