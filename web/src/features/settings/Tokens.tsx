/** A member's tokens, which sign in here and authorise the command line and MCP clients. */

import { t } from "i18next";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useList, useNames, useWrite } from "@/api/hooks";
import { useCan, usePerson } from "@/api/session";
import type { Schemas } from "@/api/types";
import { Button } from "@/ui/Button";
import { CodeBlock, CopyButton } from "@/ui/Code";
import { Dialog, FormDialog } from "@/ui/Dialog";
import { Choice, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Time } from "@/ui/format";
import { Section, Table } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { AddButton } from "./AddButton";

export function Tokens() {
  const canMake = useCan().makeTokens;
  const names = useNames();
  const [revoking, setRevoking] = useState<string>();
  const columns = [t("tokens.owner"), t("tokens.scopes"), t("tokens.agentRole"), t("tokens.created"), ""];

  return (
    <Section
      title={t("tokens.title")}
      action={<AddButton label={t("tokens.create")} dialog={TokenDialog} isAllowed={canMake} />}
    >
      <Loaded query={useList("token.list", {})} empty={<Empty icon={KeyRound} title={t("tokens.empty")} />}>
        {(tokens) => (
          <Table label={t("tokens.title")} columns={columns}>
            {tokens.map(({ id, user_id, scopes, agent_role, created_at }) => (
              <tr key={id}>
                <th scope="row">
                  <bdi>{names.member(user_id)}</bdi>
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
                  {canMake && (
                    <Button variant="quiet" onClick={() => setRevoking(id)}>
                      {t("tokens.revoke")}
                    </Button>
                  )}
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
      {revoking && <RevokeDialog tokenId={revoking} onClose={() => setRevoking(undefined)} />}
    </Section>
  );
}

function TokenDialog({ onClose }: { onClose: () => void }) {
  const me = usePerson();
  const isAdmin = useCan().configure;
  const others = useList("member.list", {}).data?.filter((it) => it.user_id !== me.user_id) ?? [];
  const create = useWrite("token.create");
  if (create.data) return <Secret token={create.data.token} onClose={onClose} />;

  const owners = [
    { value: "", label: t("common.you") },
    ...others.map((it) => ({ value: it.user_id, label: it.name })),
  ];
  const submit = (values: Values) =>
    create.mutateAsync({
      user_id: values.optional("owner"),
      scopes: values.all("scopes") as Schemas["Scope"][],
      agent_role: values.optional("agentRole"),
    });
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
      {isAdmin && <TextField name="agentRole" label={t("tokens.agentRole")} hint={t("tokens.agentRoleHint")} />}
    </FormDialog>
  );
}

function Secret({ token, onClose }: { token: string; onClose: () => void }) {
  return (
    <Dialog holdsInput title={t("tokens.ready")} onClose={onClose}>
      <p>{t("tokens.shownOnce")}</p>
      <div className="row">
        <CodeBlock className="grow">{token}</CodeBlock>
        <CopyButton text={token} />
      </div>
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
