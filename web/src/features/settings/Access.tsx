/** Which agent roles may read and write which domains of memory. */

import { t } from "i18next";
import { KeyRound } from "lucide-react";
import { useList, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Schemas } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { FormDialog } from "@/ui/Dialog";
import { optionsOf, Select, SelectField, SuggestField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Page, Section, Table } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { RemoveCell } from "./RemoveCell";
import { SettingSwitch, WithSettings } from "./WithSettings";

type Permission = Schemas["Permission"];

const permissions = () => optionsOf(["none", "read", "write"] as const, (it) => t(`access.permissions.${it}`));

export function Access() {
  const columns = [t("agents.role"), t("memory.domain"), t("access.permission"), ""];
  const empty = <Empty icon={KeyRound} title={t("access.empty")} hint={t("access.emptyHint")} />;
  return (
    <Page title={t("settings.access")} hint={t("access.hint")}>
      <WithSettings>{(settings) => <SettingSwitch name="strict_memory" settings={settings} />}</WithSettings>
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

function GrantRow({ grant: { role, domain, permission } }: { grant: Schemas["Grant"] }) {
  const isAdmin = useCan().configure;
  const upsert = useAction("memory_access_grant.upsert", { queue: "grants" });
  const remove = useAction("memory_access_grant.delete", { queue: "grants" });
  return (
    <tr>
      <th scope="row">
        <bdi>{role}</bdi>
      </th>
      <td>{domain === "*" ? t("access.otherDomains") : <bdi>{domain}</bdi>}</td>
      <td>
        <Select
          aria-label={t("access.permission")}
          disabled={!isAdmin}
          options={permissions()}
          value={upsert.isPending ? upsert.variables.permission : permission}
          onChange={(event) => upsert.mutate({ role, domain, permission: event.target.value as Permission })}
        />
      </td>
      <RemoveCell busy={remove.isPending} onRemove={() => remove.mutate({ role, domain })} />
    </tr>
  );
}

function GrantDialog({ onClose }: { onClose: () => void }) {
  const upsert = useWrite("memory_access_grant.upsert");
  const roles = useList("agent.list", {}).data?.flatMap((it) => it.role ?? []) ?? [];
  const domains = useList("memory_domain.list", {}).data?.map((it) => it.name) ?? [];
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
        suggestions={["general", ...roles]}
      />
      <SuggestField
        required
        name="domain"
        label={t("memory.domain")}
        hint={t("access.domainHint")}
        suggestions={["*", ...domains]}
      />
      <SelectField name="permission" label={t("access.permission")} options={permissions()} defaultValue="write" />
    </FormDialog>
  );
}
