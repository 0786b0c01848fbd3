/** Which agent roles may read and write which domains of memory. */

import { t } from "i18next";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { useList, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Schemas } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { FormDialog } from "@/ui/Dialog";
import { optionsOf, Select, SelectField, SuggestField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { Detail, Page, Section, Table } from "@/ui/layout";
import { Callout, Empty, Loaded } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { DEFAULT_ROLE, EVERY_DOMAIN, isSameName, mismatchesOf } from "./grantNames";
import { RemoveCell } from "./RemoveCell";
import { SettingSwitch, WithSettings } from "./WithSettings";
import "./settings.css";

type Permission = Schemas["Permission"];

const PERMISSIONS = ["none", "read", "write"] as const;

const permissions = () => optionsOf(PERMISSIONS, (it) => t(`access.permissions.${it}`));

export function Access() {
  const columns = [t("agents.role"), t("memory.domain"), t("access.permission"), ""];
  const empty = <Empty icon={KeyRound} title={t("access.empty")} hint={t("access.emptyHint")} />;
  return (
    <Page title={t("settings.access")} hint={t("access.hint")}>
      <WithSettings>
        {(settings) => (
          <>
            <SettingSwitch name="strict_memory" settings={settings} />
            <Meanings isStrict={settings.strict_memory} />
          </>
        )}
      </WithSettings>
      <Section title={t("access.grants")} action={<AddButton label={t("access.add")} dialog={GrantDialog} />}>
        <Loaded query={useList("memory_access_grant.list", {})} empty={empty}>
          {(grants) => (
            <Table label={t("access.grants")} columns={columns}>
              {grants.map((grant) => (
                <GrantRow key={JSON.stringify([grant.role, grant.domain])} grant={grant} />
              ))}
            </Table>
          )}
        </Loaded>
      </Section>
    </Page>
  );
}

/** Without strict memory, the names of the permissions promise more than they enforce. */
function Meanings({ isStrict }: { isStrict: boolean }) {
  const mode = isStrict ? "strict" : "lenient";
  return (
    <Section title={t(`access.${mode}.title`)}>
      <dl className="details">
        {PERMISSIONS.map((it) => (
          <Detail key={it} term={t(`access.permissions.${it}`)}>
            {t(`access.${mode}.${it}`)}
          </Detail>
        ))}
      </dl>
    </Section>
  );
}

/** The roles and the domains that exist. Each is undefined while it loads. */
function useKnownNames() {
  return {
    roles: useList("agent.list", {}).data?.flatMap((it) => it.role ?? []),
    domains: useList("memory_domain.list", {}).data?.map((it) => it.name),
  };
}

function GrantRow({ grant }: { grant: Schemas["Grant"] }) {
  const { role, domain, permission } = grant;
  const mismatches = mismatchesOf(grant, useKnownNames());
  const [isRemoving, setRemoving] = useState(false);
  const isAdmin = useCan().configure;
  const upsert = useAction("memory_access_grant.upsert", { queue: "grants" });
  return (
    <tr>
      <th scope="row">
        <bdi>{role}</bdi>
        {mismatches.includes("role") && (
          <p className="grant-warning" data-tone="warn">
            {t("access.unknown.role")}
          </p>
        )}
      </th>
      <td>
        <bdi>{domainName(domain)}</bdi>
        {mismatches.includes("domain") && (
          <p className="grant-warning" data-tone="warn">
            {t("access.unknown.domain")}
          </p>
        )}
      </td>
      <td>
        <Select
          aria-label={t("access.permission")}
          disabled={!isAdmin}
          options={permissions()}
          value={upsert.isPending ? upsert.variables.permission : permission}
          onChange={(event) => upsert.mutate({ role, domain, permission: event.target.value as Permission })}
        />
      </td>
      <RemoveCell onRemove={() => setRemoving(true)} />
      {isRemoving && <RemoveDialog grant={grant} onClose={() => setRemoving(false)} />}
    </tr>
  );
}

const domainName = (domain: string) => (domain === EVERY_DOMAIN ? t("access.otherDomains") : domain);

function RemoveDialog({
  grant: { role, domain, permission },
  onClose,
}: {
  grant: Schemas["Grant"];
  onClose: () => void;
}) {
  const remove = useWrite("memory_access_grant.delete", { queue: "grants" });
  const grants = useList("memory_access_grant.list", {}).data ?? [];
  const wildcard = grants.find((it) => it.domain === EVERY_DOMAIN && isSameName(it.role, role));
  const fallback = (domain !== EVERY_DOMAIN && wildcard?.permission) || "read";
  return (
    <FormDialog
      danger
      title={t("access.removeTitle")}
      action={t("common.remove")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ role, domain })}
      onClose={onClose}
    >
      <p>
        {t("access.removeHint", {
          role: isolate(role),
          domain: isolate(domainName(domain)),
          before: t(`access.permissions.${permission}`),
          after: t(`access.permissions.${fallback}`),
        })}
      </p>
    </FormDialog>
  );
}

function GrantDialog({ onClose }: { onClose: () => void }) {
  const upsert = useWrite("memory_access_grant.upsert");
  const known = useKnownNames();
  const { roles = [], domains = [] } = known;
  const [typed, setTyped] = useState({ role: "", domain: "" });
  const submit = (values: Values) =>
    upsert.mutateAsync({
      role: values.text("role"),
      domain: values.text("domain"),
      permission: values.choice<Permission>("permission"),
    });
  return (
    <FormDialog title={t("access.add")} action={t("common.save")} change={upsert} onSubmit={submit} onClose={onClose}>
      <SuggestField
        required
        name="role"
        label={t("agents.role")}
        hint={t("access.roleHint")}
        suggestions={[DEFAULT_ROLE, ...roles]}
        onChange={(event) => setTyped({ ...typed, role: event.target.value })}
      />
      <SuggestField
        required
        name="domain"
        label={t("memory.domain")}
        hint={t("access.domainHint")}
        suggestions={[EVERY_DOMAIN, ...domains]}
        onChange={(event) => setTyped({ ...typed, domain: event.target.value })}
      />
      <SelectField name="permission" label={t("access.permission")} options={permissions()} defaultValue="write" />
      {mismatchesOf(typed, known).map((it) => (
        <Callout key={it} tone="warn">
          {t(`access.unknown.${it}`)}
        </Callout>
      ))}
    </FormDialog>
  );
}
