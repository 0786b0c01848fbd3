/** Edits a repository: where it is, its setup, what its checkouts and commands are given, and how its work is delivered. */

import { t } from "i18next";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import type { Repo } from "@/api/types";
import { changedFields } from "@/ui/changedFields";
import { FormDialog } from "@/ui/Dialog";
import { Choice, FieldGroup, TextArea, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { pairsOf, recordOf } from "@/ui/PairsField";
import { DELIVERY_FIELDS, DeliveryFields, deliveryOf } from "./DeliveryFields";
import { linesOf, type SecretLists } from "./environment";
import { HostsField, SecretsField, VariablesField } from "./environmentFields";
import { FORGE_FIELDS, ForgeFields, forgeOf } from "./ForgeFields";
import { PoolField } from "./PoolField";
import { Untried } from "./Untried";
import "./settings.css";

const FIELDS = [
  "name",
  "url",
  "base_branch",
  "setup",
  "setup_inputs",
  "env",
  "secrets",
  "command_secrets",
  "allowed_hosts",
  "pool",
  ...DELIVERY_FIELDS,
  ...FORGE_FIELDS,
];

export function RepoDialog({ repo, onClose }: { repo: Repo; onClose: () => void }) {
  const update = useWrite("repo.update");
  // `repo` is read again after a refusal, and that must not change the form.
  const [opened] = useState(repo);
  const [variables, setVariables] = useState(() => pairsOf(opened.env));
  const [secrets, setSecrets] = useState<SecretLists>({
    secrets: opened.secrets,
    command_secrets: opened.command_secrets,
  });

  const submit = async (values: Values) => {
    const edited = {
      name: values.text("name"),
      url: values.text("url"),
      base_branch: values.optional("base_branch") ?? null,
      setup: values.optional("setup") ?? null,
      setup_inputs: linesOf(values.text("setup_inputs")),
      env: recordOf(variables),
      ...secrets,
      allowed_hosts: linesOf(values.text("allowed_hosts")),
      fetch_submodules: !!values.text("fetch_submodules"),
      fetch_lfs: !!values.text("fetch_lfs"),
      pool: values.optional("pool") ?? null,
      ...deliveryOf(values),
      forge: forgeOf(values, opened.forge),
    };
    const before = { ...opened, setup: opened.setup?.trim(), message_template: opened.message_template?.trim() };
    const { warning } = await update.mutateAsync({ repo_id: repo.id, ...changedFields(before, edited) });
    if (!warning) onClose();
  };

  if (update.data?.warning) {
    const title = t("repos.untriedEditTitle", { name: isolate(update.data.name) });
    return <Untried title={title} warning={update.data.warning} onClose={onClose} />;
  }
  return (
    <FormDialog
      wide
      staysOpen
      title={t("repos.editTitle", { name: isolate(repo.name) })}
      action={t("common.save")}
      change={update}
      fields={FIELDS}
      onSubmit={submit}
      onClose={onClose}
    >
      <div className="fields pairs">
        <TextField
          required
          code
          name="name"
          label={t("common.name")}
          hint={t("repos.nameHint")}
          defaultValue={opened.name}
        />
        <TextField
          code
          name="base_branch"
          label={t("repos.baseBranch")}
          hint={t("repos.baseBranchHint")}
          defaultValue={opened.base_branch ?? ""}
        />
      </div>
      <TextField required code name="url" label={t("repos.url")} hint={t("repos.urlHint")} defaultValue={opened.url} />
      <div className="fields pairs">
        <TextArea
          code
          rows={2}
          name="setup"
          label={t("repos.setup")}
          hint={t("repos.setupHint")}
          defaultValue={opened.setup ?? ""}
        />
        <TextArea
          code
          rows={2}
          name="setup_inputs"
          label={t("repos.inputs")}
          hint={t("repos.inputsHint")}
          defaultValue={opened.setup_inputs.join("\n")}
        />
      </div>
      <VariablesField variables={variables} onChange={setVariables} />
      <SecretsField lists={secrets} onChange={setSecrets} />
      <HostsField allowed={opened.allowed_hosts} reached={repo.setup_hosts ?? []} />
      <div className="fields pairs">
        <FieldGroup label={t("repos.checkout")}>
          <Choice name="fetch_submodules" defaultChecked={opened.fetch_submodules}>
            {t("repos.fetchSubmodules")}
          </Choice>
          <Choice name="fetch_lfs" defaultChecked={opened.fetch_lfs}>
            {t("repos.fetchLfs")}
          </Choice>
        </FieldGroup>
        <PoolField pool={opened.pool} />
      </div>
      <DeliveryFields repo={opened} />
      <ForgeFields repo={opened} />
    </FormDialog>
  );
}
