import { t } from "i18next";
import { Users } from "lucide-react";
import { useList, useWrite } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { FormDialog } from "@/ui/Dialog";
import { optionsOf, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { Page, Section, Table } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { AddButton } from "./AddButton";
import { Tokens } from "./Tokens";

const ROLES = ["viewer", "member", "admin"] as const;

export function Members() {
  const empty = <Empty icon={Users} title={t("members.empty")} hint={t("members.emptyHint")} />;
  return (
    <Page title={t("settings.members")} hint={t("members.hint")}>
      <Section title={t("members.title")} action={<AddButton label={t("members.add")} dialog={MemberDialog} />}>
        <Loaded query={useList("member.list", {})} empty={empty}>
          {(members) => (
            <Table label={t("members.title")} columns={[t("common.name"), t("members.role")]}>
              {members.map(({ user_id, name, role }) => (
                <tr key={user_id}>
                  <th scope="row">
                    <bdi>{name}</bdi>
                  </th>
                  <td>{t(`members.roles.${role}`)}</td>
                </tr>
              ))}
            </Table>
          )}
        </Loaded>
      </Section>
      <Tokens />
    </Page>
  );
}

function MemberDialog({ onClose }: { onClose: () => void }) {
  const add = useWrite("member.add");
  const submit = (values: Values) =>
    add.mutateAsync({ name: values.text("name"), role: values.choice<Schemas["Role"]>("role") });
  return (
    <FormDialog title={t("members.add")} action={t("common.add")} change={add} onSubmit={submit} onClose={onClose}>
      <TextField required name="name" label={t("common.name")} />
      <SelectField
        name="role"
        label={t("members.role")}
        hint={t("members.roleHint")}
        options={optionsOf(ROLES, (it) => t(`members.roles.${it}`))}
        defaultValue="member"
      />
    </FormDialog>
  );
}
