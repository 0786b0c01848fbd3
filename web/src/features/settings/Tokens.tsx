/** A member's tokens, which sign in here and authorise the command line and MCP clients. */

import { t } from "i18next";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { serverNow } from "@/api/client";
import { useList, useNames, useWrite } from "@/api/hooks";
import { useCan, usePerson } from "@/api/session";
import type { Schemas } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { CodeBlock, CopyButton } from "@/ui/Code";
import { Dialog, FormDialog } from "@/ui/Dialog";
import { Choice, DAYS, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Time } from "@/ui/format";
import { Detail, Section } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { LongTable } from "./LongTable";

const DAY_MS = 86_400_000;

export function Tokens() {
  const canMake = useCan().makeTokens;
  const names = useNames();
  const [revoking, setRevoking] = useState<string>();
  const columns = [
    t("tokens.owner"),
    t("tokens.scopes"),
    t("tokens.agentRole"),
    t("tokens.created"),
    t("tokens.expires"),
    "",
  ];

  return (
    <Section
      title={t("tokens.title")}
      action={<AddButton label={t("tokens.create")} dialog={TokenDialog} isAllowed={canMake} />}
    >
      <Loaded query={useList("token.list", {})} empty={<Empty icon={KeyRound} title={t("tokens.empty")} />}>
        {(tokens) => (
          <LongTable
            label={t("tokens.title")}
            searchLabel={t("tokens.search")}
            columns={columns}
            items={tokens}
            textOf={({ id, user_id }) => `${names.member(user_id) ?? ""}\n${id}`}
          >
            {({ id, user_id, scopes, agent_role, created_at, expires_at }) => (
              <tr key={id}>
                <th scope="row">
                  <bdi title={id}>{names.member(user_id)}</bdi>
                </th>
                <td>
                  <code>{scopes.join(", ")}</code>
                </td>
                <td>
                  <bdi>{agent_role ?? t("common.none")}</bdi>
                </td>
                <td>
                  <Time at={created_at} />
                </td>
                <td>
                  {Date.parse(expires_at) > serverNow() ? (
                    <Time at={expires_at} />
                  ) : (
                    <Badge tone="warn">{t("tokens.expired")}</Badge>
                  )}
                </td>
                <td>
                  {canMake && (
                    <Button variant="quiet" onClick={() => setRevoking(id)}>
                      {t("tokens.revoke")}
                    </Button>
                  )}
                </td>
              </tr>
            )}
          </LongTable>
        )}
      </Loaded>
      {revoking && <RevokeDialog tokenId={revoking} onClose={() => setRevoking(undefined)} />}
    </Section>
  );
}

function TokenDialog({ onClose }: { onClose: () => void }) {
  const me = usePerson();
  const isAdmin = useCan().configure;
  // Someone who signs in at the identity provider makes their own tokens.
  const others =
    useList("member.list", {}).data?.filter((it) => it.user_id !== me.user_id && it.groups.length === 0) ?? [];
  const create = useWrite("token.create");
  if (create.data) return <Secret made={create.data} onClose={onClose} />;

  const owners = [
    { value: "", label: t("common.you") },
    ...others.map((it) => ({ value: it.user_id, label: it.name })),
  ];
  const submit = (values: Values) => {
    const days = values.number("days");
    return create.mutateAsync({
      user_id: values.optional("owner"),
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
      change={create}
      onSubmit={submit}
      onClose={onClose}
    >
      {isAdmin && <SelectField name="owner" label={t("tokens.owner")} options={owners} />}
      <fieldset className="field">
        <legend>{t("tokens.scopes")}</legend>
        {me.scopes.map((scope) => (
          <Choice key={scope} name="scopes" value={scope} defaultChecked={scope === "read" || scope === "write"}>
            <code>{scope}</code> <span className="muted">{t(`tokens.scope.${scope}`)}</span>
          </Choice>
        ))}
      </fieldset>
      <TextField {...DAYS} name="days" label={t("tokens.days")} hint={t("tokens.daysHint")} />
      {isAdmin && <TextField name="agentRole" label={t("tokens.agentRole")} hint={t("tokens.agentRoleHint")} />}
    </FormDialog>
  );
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

function RevokeDialog({ tokenId, onClose }: { tokenId: string; onClose: () => void }) {
  const revoke = useWrite("token.revoke");
  return (
    <FormDialog
      danger
      title={t("tokens.revokeTitle")}
      action={t("tokens.revoke")}
      change={revoke}
      onSubmit={() => revoke.mutateAsync({ token_id: tokenId })}
      onClose={onClose}
    >
      <p>{t("tokens.revokeHint")}</p>
    </FormDialog>
  );
}
