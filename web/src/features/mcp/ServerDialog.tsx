/** Adds a server, or edits how it is reached and who uses it. Its tools are marked on its own page. */

import { t } from "i18next";
import { useState } from "react";
import { useLocation } from "wouter";
import { useList, useWrite } from "@/api/hooks";
import type { McpServer } from "@/api/types";
import { mcpServerPath } from "@/ui/address";
import { changedFields } from "@/ui/changedFields";
import { FormDialog } from "@/ui/Dialog";
import { Choice, FieldGroup, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { SecretField } from "@/ui/SecretField";
import { Loaded } from "@/ui/states";
import { useServerEdit } from "./saving";

const FIELDS = ["name", "url", "secret", "secret_header", "agent_ids", "timeout_seconds"];

export function ServerDialog({ server, onClose }: { server?: McpServer; onClose: () => void }) {
  const [, navigate] = useLocation();
  const add = useWrite("mcp_server.save");
  const edit = useServerEdit();
  const agents = useList("agent.list", {});
  // `server` is read again every few seconds, and that must not change the form.
  const [opened] = useState(server);
  const [isForAll, setForAll] = useState(!opened?.agent_ids);

  const submit = async (values: Values) => {
    const name = values.text("name");
    const settings = {
      url: values.text("url"),
      secret: values.optional("secret") ?? null,
      secret_header: values.optional("secret_header") ?? null,
      agent_ids: isForAll ? null : values.all("agent_ids"),
      timeout_seconds: values.number("timeout_seconds"),
    };
    if (opened) return edit.mutateAsync({ settings: { name, ...changedFields(opened, settings) } });
    await add.mutateAsync({ name, ...settings, tools: {}, reviewed: {}, is_new: true });
    navigate(mcpServerPath(name));
  };

  return (
    <FormDialog
      title={t(opened ? "mcp.edit" : "mcp.add")}
      action={t(opened ? "common.save" : "common.add")}
      disabled={!agents.data}
      change={opened ? edit : add}
      fields={FIELDS}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        required
        code
        name="name"
        label={t("common.name")}
        hint={t("mcp.nameHint")}
        readOnly={!!opened}
        defaultValue={opened?.name}
      />
      <TextField required code name="url" label={t("mcp.url")} hint={t("mcp.urlHint")} defaultValue={opened?.url} />
      <SecretField name="secret" label={t("mcp.secret")} hint={t("mcp.secretHint")} defaultValue={opened?.secret} />
      <div className="fields">
        <TextField
          code
          name="secret_header"
          label={t("mcp.header")}
          hint={t("mcp.headerHint")}
          defaultValue={opened?.secret_header ?? ""}
        />
        <TextField
          type="number"
          min={1}
          dir="ltr"
          name="timeout_seconds"
          label={t("mcp.timeout")}
          defaultValue={opened?.timeout_seconds}
        />
      </div>
      <FieldGroup label={t("settings.agents")} fields={["agent_ids"]}>
        <Choice checked={isForAll} onChange={({ target }) => setForAll(target.checked)}>
          {t("mcp.allAgents")}
        </Choice>
        {!isForAll && (
          <Loaded query={agents}>
            {(agents) =>
              agents.map(({ id, name }) => (
                <Choice key={id} name="agent_ids" value={id} defaultChecked={opened?.agent_ids?.includes(id)}>
                  <bdi>{name}</bdi>
                </Choice>
              ))
            }
          </Loaded>
        )}
      </FieldGroup>
    </FormDialog>
  );
}
