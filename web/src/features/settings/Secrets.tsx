/** The workspace's secrets. A value goes to the server, and never comes back. */

import { t } from "i18next";
import { LockKeyhole, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useList, useNames, useWrite } from "@/api/hooks";
import type { Repo, Schemas } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { Badge } from "@/ui/Badge";
import { IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { TextArea, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { isolate, Time } from "@/ui/format";
import { Page } from "@/ui/layout";
import { useNewNameCheck } from "@/ui/newName";
import { Empty, Loaded, together } from "@/ui/states";
import { useDuties } from "./duties";
import { reachOf } from "./environment";
import { LongTable } from "./LongTable";

type Secret = Schemas["Secret"];

export function Secrets() {
  const query = together(useList("secret.list", {}), useList("repo.list", {}));
  return (
    <Page
      title={t("settings.secrets")}
      hint={t("secrets.hint")}
      action={<AddButton label={t("secrets.add")} dialog={SecretDialog} />}
    >
      <Loaded query={query}>
        {([secrets, repos]) =>
          secrets.length === 0 ? (
            <Empty icon={LockKeyhole} title={t("secrets.empty")} hint={t("secrets.emptyHint")} />
          ) : (
            <LongTable
              label={t("settings.secrets")}
              searchLabel={t("secrets.search")}
              columns={[t("common.name"), t("secrets.usedBy"), t("secrets.updated"), ""]}
              items={secrets}
              textOf={(secret) => secret.name}
            >
              {(secret) => <SecretRow key={secret.name} secret={secret} repos={repos} />}
            </LongTable>
          )
        }
      </Loaded>
    </Page>
  );
}

function SecretRow({ secret, repos }: { secret: Secret; repos: Repo[] }) {
  const author = useNames().member(secret.updated_by);
  const [dialog, setDialog] = useState<"replace" | "delete">();
  const close = () => setDialog(undefined);
  const uses = repos.map((repo) => ({ repo, reach: reachOf(repo, secret.name) })).filter((it) => it.reach !== "none");
  const duties = useDuties(secret.name, repos);
  return (
    <tr>
      <th scope="row">
        <code>{secret.name}</code>
      </th>
      <td>
        <div className="row wrap">
          {uses.length + duties.length === 0 && <span className="muted">{t("secrets.unused")}</span>}
          {uses.map(({ repo, reach }) => (
            <Badge key={repo.id} tone={reach === "commands" ? "warn" : "neutral"}>
              {`${isolate(repo.name)} · ${t(`repos.reach.${reach}`)}`}
            </Badge>
          ))}
          {duties.map((duty) => (
            <Badge key={duty}>{duty}</Badge>
          ))}
        </div>
      </td>
      <td>
        <Time at={secret.updated_at} />
        {author && <span className="muted">{` · ${isolate(author)}`}</span>}
      </td>
      <td>
        <IconButton icon={Pencil} label={t("secrets.replace")} onClick={() => setDialog("replace")} />
        <IconButton icon={Trash2} label={t("common.delete")} onClick={() => setDialog("delete")} />
        {dialog === "replace" && <SecretDialog name={secret.name} onClose={close} />}
        {dialog === "delete" && <DeleteDialog name={secret.name} onClose={close} />}
      </td>
    </tr>
  );
}

/** With a name, it replaces that secret's value. */
function SecretDialog({ name, onClose }: { name?: string; onClose: () => void }) {
  const checkName = useNewNameCheck("secret.list");
  const set = useWrite("secret.set", { holdsSecret: true, check: name ? undefined : checkName });
  // The value is not trimmed, since a private key needs its last line break.
  const submit = (values: Values) =>
    set.mutateAsync({ name: name ?? values.text("name"), value: values.exact("value") });

  return (
    <FormDialog
      keepsDraft={false}
      title={name ? t("secrets.replaceTitle", { name: isolate(name) }) : t("secrets.add")}
      action={t("common.save")}
      change={set}
      fields={name ? ["value"] : ["name", "value"]}
      onSubmit={submit}
      onClose={onClose}
    >
      {!name && <TextField required code name="name" label={t("common.name")} hint={t("secrets.nameHint")} />}
      <TextArea
        required
        code
        name="value"
        label={t("secrets.value")}
        hint={t("secrets.valueHint")}
        autoComplete="off"
        autoCapitalize="off"
        autoCorrect="off"
      />
    </FormDialog>
  );
}

function DeleteDialog({ name, onClose }: { name: string; onClose: () => void }) {
  const remove = useWrite("secret.delete");
  return (
    <FormDialog
      danger
      title={t("common.deleteTitle", { name: isolate(name) })}
      action={t("common.delete")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ name })}
      onClose={onClose}
    >
      <p>{t("secrets.deleteHint")}</p>
    </FormDialog>
  );
}
