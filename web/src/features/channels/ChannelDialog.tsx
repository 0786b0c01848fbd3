/** Makes a channel, or edits one. */

import { t } from "i18next";
import { useState } from "react";
import { useWrite } from "@/api/hooks";
import type { Channel } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { Choice, FieldGroup, optionsOf, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { useNewNameCheck } from "@/ui/newName";
import { SecretField } from "@/ui/SecretField";

const DESTINATIONS = ["webhook", "slack"] as const;
const TOPICS = ["waiting", "failed", "completed", "merged"] as const;
const FIELDS = ["name", "to.url", "to.secret", "topics"];

export function ChannelDialog({ channel, onClose }: { channel?: Channel; onClose: () => void }) {
  const checkName = useNewNameCheck("channel.list");
  const save = useWrite("channel.save", { check: channel ? undefined : checkName });
  // `channel` is read again every few seconds, and that must not change the form.
  const [opened] = useState(channel);
  const [kind, setKind] = useState(opened?.to.kind ?? "webhook");

  const submit = (values: Values) => {
    const secret = values.text("to.secret");
    return save.mutateAsync({
      name: channel?.name ?? values.text("name"),
      to: kind === "webhook" ? { kind, url: values.text("to.url"), secret } : { kind, secret },
      topics: TOPICS.filter((it) => values.all("topics").includes(it)),
      enabled: channel?.enabled,
    });
  };

  return (
    <FormDialog
      title={t(channel ? "channels.edit" : "channels.create")}
      action={t("common.save")}
      change={save}
      fields={kind === "webhook" ? FIELDS : FIELDS.filter((it) => it !== "to.url")}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField required name="name" label={t("common.name")} readOnly={!!channel} defaultValue={opened?.name} />
      <SelectField
        label={t("channels.to")}
        options={optionsOf(DESTINATIONS, (it) => t(`channels.destination.${it}`))}
        value={kind}
        onChange={(event) => setKind(event.target.value as typeof kind)}
      />
      {kind === "webhook" && (
        <TextField
          required
          code
          name="to.url"
          label={t("channels.url")}
          hint={t("channels.urlHint")}
          defaultValue={opened?.to.kind === "webhook" ? opened.to.url : ""}
        />
      )}
      <SecretField
        key={kind}
        required
        canGenerate={kind === "webhook"}
        name="to.secret"
        label={t(`channels.secret.${kind}`)}
        hint={t(`channels.secretHint.${kind}`)}
        defaultValue={opened?.to.kind === kind ? opened.to.secret : ""}
      />
      <FieldGroup label={t("channels.topics")} fields={["topics"]}>
        {TOPICS.map((topic) => (
          <Choice key={topic} name="topics" value={topic} defaultChecked={opened?.topics.includes(topic) ?? true}>
            {t(`channels.topic.${topic}`)}
          </Choice>
        ))}
      </FieldGroup>
    </FormDialog>
  );
}
