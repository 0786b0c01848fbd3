/** Makes a token, and shows its secret once. */

import { t } from "i18next";
import { useMemo, useState } from "react";
import { ApiError, serverNow } from "@/api/client";
import { useList, useWrite } from "@/api/hooks";
import { useCan, usePerson, useWorkspace } from "@/api/session";
import type { Schemas } from "@/api/types";
import { CodeBlock, CopyButton } from "@/ui/Code";
import { Dialog, FormDialog } from "@/ui/Dialog";
import { Choice, DAYS, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Time } from "@/ui/format";
import { Detail } from "@/ui/layout";
import type { Role } from "./roles";

const DAY_MS = 86_400_000;
/** The server's clock is known only to the second, and its answer takes time to arrive. */
const CLOCK_SLACK_MS = 5_000;

/** All that each role can use. */
const SCOPES: Record<Role, Schemas["Scope"][]> = {
  viewer: ["read"],
  member: ["read", "write", "approve"],
  admin: ["read", "write", "approve", "admin"],
};

export function TokenDialog({ onClose }: { onClose: () => void }) {
  const me = usePerson();
  const isAdmin = useCan().configure;
  // Someone who signs in at the identity provider makes their own tokens.
  const others =
    useList("member.list", {}).data?.filter((it) => it.user_id !== me.user_id && it.groups.length === 0) ?? [];
  const myRole = useWorkspace().role;
  const [ownerId, setOwnerId] = useState("");
  const role = others.find((it) => it.user_id === ownerId)?.role ?? myRole;
  const create = useWrite("token.create");
  const error = useMemo(() => inDays(create.error), [create.error]);
  if (create.data) return <Secret made={create.data} onClose={onClose} />;

  const owners = [
    { value: "", label: t("common.you") },
    ...others.map((it) => ({ value: it.user_id, label: it.name })),
  ];
  const submit = (values: Values) => {
    const days = values.number("expires_at");
    return create.mutateAsync({
      user_id: values.optional("owner"),
      label: values.optional("label"),
      scopes: values.all("scopes") as Schemas["Scope"][],
      agent_role: values.optional("agentRole"),
      expires_at: days === undefined ? undefined : new Date(serverNow() + days * DAY_MS).toISOString(),
    });
  };
  return (
    <FormDialog
      staysOpen
      title={t("tokens.create")}
      action={t("common.create")}
      change={{ ...create, error }}
      fields={["label", "expires_at"]}
      onSubmit={submit}
      onClose={onClose}
    >
      {isAdmin && (
        <SelectField
          name="owner"
          label={t("tokens.owner")}
          options={owners}
          onChange={({ target }) => setOwnerId(target.value)}
        />
      )}
      <TextField name="label" label={t("tokens.label")} hint={t("tokens.labelHint")} />
      <fieldset key={role} className="field">
        <legend>{t("tokens.scopes")}</legend>
        {me.scopes.map((scope) => (
          <Choice key={scope} name="scopes" value={scope} defaultChecked={SCOPES[role].includes(scope)}>
            <code>{scope}</code> <span className="muted">{t(`tokens.scope.${scope}`)}</span>
          </Choice>
        ))}
      </fieldset>
      <TextField {...DAYS} name="expires_at" label={t("tokens.days")} hint={t("tokens.daysHint")} />
      {isAdmin && <TextField name="agentRole" label={t("tokens.agentRole")} hint={t("tokens.agentRoleHint")} />}
    </FormDialog>
  );
}

/** The server names the latest moment at which a token may expire, and the form asks for days. */
function inDays(error: Error | null) {
  if (!(error instanceof ApiError) || error.field !== "expires_at") return error;
  const latest = Date.parse(/\d{4}-\d\d-\d\dT[\d:.]+Z/.exec(error.message)?.[0] ?? "");
  const days = Math.floor((latest - serverNow() + CLOCK_SLACK_MS) / DAY_MS);
  if (!(days >= 1)) return error;
  return new ApiError(error.status, error.code, t("tokens.mostDays", { count: days }), 0, [], error.field);
}

function Secret({ made: { token, expires_at }, onClose }: { made: Schemas["NewToken"]; onClose: () => void }) {
  return (
    <Dialog holdsInput title={t("tokens.ready")} onClose={onClose}>
      <p>{t("tokens.shownOnce")}</p>
      <div className="row">
        <CodeBlock className="grow">{token}</CodeBlock>
        <CopyButton text={token} />
      </div>
      <dl className="details">
        <Detail term={t("tokens.expires")}>
          <Time at={expires_at} />
        </Detail>
      </dl>
    </Dialog>
  );
}
