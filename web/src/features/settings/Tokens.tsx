/** A member's tokens, which sign in here and authorise the command line and MCP clients. */

import { t } from "i18next";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { serverNow } from "@/api/client";
import { useList, useNames, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Schemas } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { isolate, Time } from "@/ui/format";
import { Detail, Section } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { LongTable } from "./LongTable";
import { TokenDialog } from "./TokenDialog";
import "./settings.css";

type Token = Schemas["Token"];

export function Tokens() {
  const canMake = useCan().makeTokens;
  const names = useNames();
  const [revoking, setRevoking] = useState<Token>();
  const columns = [
    t("tokens.owner"),
    t("tokens.label"),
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
            textOf={({ id, user_id, label }) => [names.member(user_id), label, id].join("\n")}
          >
            {(token) => (
              <tr key={token.id}>
                <th scope="row">
                  <bdi title={token.id}>{names.member(token.user_id)}</bdi>
                </th>
                <td>
                  <bdi>{token.label ?? t("common.none")}</bdi>
                  {token.made_by.length > 0 && (
                    <p className="muted small">
                      {t("tokens.madeBy", {
                        names: isolate(token.made_by.map((id) => names.member(id) ?? t("common.unknown")).join(", ")),
                      })}
                    </p>
                  )}
                </td>
                <td className="wide-cell">
                  <code>{token.scopes.join(", ")}</code>
                </td>
                <td>
                  <bdi>{token.agent_role ?? t("common.none")}</bdi>
                </td>
                <td>
                  <Time at={token.created_at} />
                </td>
                <td>
                  {Date.parse(token.expires_at) > serverNow() ? (
                    <Time at={token.expires_at} />
                  ) : (
                    <Badge tone="warn">{t("tokens.expired")}</Badge>
                  )}
                </td>
                <td>
                  {canMake && (
                    <Button variant="quiet" onClick={() => setRevoking(token)}>
                      {t("tokens.revoke")}
                    </Button>
                  )}
                </td>
              </tr>
            )}
          </LongTable>
        )}
      </Loaded>
      {revoking && <RevokeDialog token={revoking} onClose={() => setRevoking(undefined)} />}
    </Section>
  );
}

function RevokeDialog({ token, onClose }: { token: Token; onClose: () => void }) {
  const revoke = useWrite("token.revoke");
  const owner = useNames().member(token.user_id);
  return (
    <FormDialog
      danger
      title={t("tokens.revokeTitle")}
      action={t("tokens.revoke")}
      change={revoke}
      onSubmit={() => revoke.mutateAsync({ token_id: token.id })}
      onClose={onClose}
    >
      <dl className="details">
        <Detail term={t("tokens.label")}>
          <bdi>{token.label ?? t("common.none")}</bdi>
        </Detail>
        <Detail term={t("tokens.owner")}>
          <bdi>{owner ?? token.user_id}</bdi>
        </Detail>
        <Detail term={t("tokens.created")}>
          <Time at={token.created_at} />
        </Detail>
        <Detail term={t("agents.id")}>
          <code>{token.id}</code>
        </Detail>
      </dl>
      <p>{t("tokens.revokeHint")}</p>
    </FormDialog>
  );
}
