import { t } from "i18next";
import { Fragment } from "react";
import { useList } from "@/api/hooks";
import type { AuditEntry } from "@/api/types";
import { Fold } from "@/ui/Fold";
import { Table } from "@/ui/layout";
import { PrincipalName } from "@/ui/PrincipalName";
import { type Field, fieldsOf } from "./details";
import type { Filters } from "./filters";

const ID = /^[a-z]+_[0-9a-f]{32}$/;
/** An export has the rest. */
const MAX_VALUE_CHARS = 200;
const MAX_ITEMS = 16;

/** Swedish writes times as ISO 8601 does, which sorts and reads alike in every language. */
const times = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium" });

interface Props {
  entries: AuditEntry[];
  showsWorkspace: boolean;
  onFilter: (filters: Filters) => void;
}

export function Entries({ entries, showsWorkspace, onFilter }: Props) {
  const workspaces = useList("workspace.list", {}).data;
  const nameOf = (id?: string | null) =>
    id ? (workspaces?.find((it) => it.id === id)?.name ?? id) : t("settings.server");
  const place = showsWorkspace ? [t("settings.workspace")] : [];
  const columns = [t("audit.time"), ...place, t("audit.person"), t("audit.operation"), t("audit.details")];

  return (
    <Table label={t("settings.audit")} columns={columns}>
      {entries.map(({ id, at, workspace_id, user_id, user_name, principal, operation, details }) => (
        <tr key={id}>
          <td>
            <time className="figure muted" dateTime={at} title={at}>
              {times.format(new Date(at))}
            </time>
          </td>
          {showsWorkspace && (
            <td>
              <bdi>{nameOf(workspace_id)}</bdi>
            </td>
          )}
          <td>
            {principal ? (
              <PrincipalName principal={principal} />
            ) : (
              <bdi className="audit-person truncate" title={`${user_name ?? ""} ${user_id}`}>
                {user_name ?? user_id}
              </bdi>
            )}
          </td>
          <th scope="row">
            <code className="audit-operation">{operation}</code>
          </th>
          <td>
            <Details details={details} onChoose={(about) => onFilter({ about })} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function Details({ details, onChoose }: { details: unknown; onChoose: (id: string) => void }) {
  const { shown, unchanged } = fieldsOf(details);
  return (
    <>
      <Fields fields={shown} onChoose={onChoose} />
      {unchanged.length > 0 && (
        <Fold summary={t("audit.unchanged")}>
          <Fields fields={unchanged} onChoose={onChoose} />
        </Fold>
      )}
    </>
  );
}

function Fields({ fields, onChoose }: { fields: Field[]; onChoose: (id: string) => void }) {
  return (
    <ul className="audit-details" dir="ltr">
      {fields.map(({ name, value, was, isPartial }) => (
        <li key={name}>
          <code className="muted">{name} </code>
          {was !== undefined && (
            <>
              <Values value={was} onChoose={onChoose} />
              {"→ "}
            </>
          )}
          <Values value={value} onChoose={onChoose} />
          {isPartial && <bdi className="muted small">{t("audit.restUnchanged")}</bdi>}
        </li>
      ))}
    </ul>
  );
}

function Values({ value, onChoose }: { value: unknown; onChoose: (id: string) => void }) {
  const items: unknown[] = Array.isArray(value) && value.length > 0 ? value : [value];
  return (
    <>
      {items.slice(0, MAX_ITEMS).map((item, index) => (
        <Fragment key={index}>
          <Value value={item} onChoose={onChoose} />{" "}
        </Fragment>
      ))}
      {items.length > MAX_ITEMS && "… "}
    </>
  );
}

/** An id is a button that shows all that has happened to it. */
function Value({ value, onChoose }: { value: unknown; onChoose: (id: string) => void }) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (!ID.test(text)) return <code>{text.length > MAX_VALUE_CHARS ? `${text.slice(0, MAX_VALUE_CHARS)}…` : text}</code>;
  return (
    <button type="button" title={t("audit.showAbout")} onClick={() => onChoose(text)}>
      <code>{text}</code>
    </button>
  );
}
