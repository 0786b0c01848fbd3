/** The controls that choose a role, for a member or for a group. */

import { t } from "i18next";
import { useCan } from "@/api/session";
import type { Schemas } from "@/api/types";
import { optionsOf, Select, SelectField } from "@/ui/fields";

export type Role = Schemas["Role"];

const roles = () => optionsOf(["viewer", "member", "admin"] as const, (it) => t(`members.roles.${it}`));

export function RoleField() {
  return (
    <SelectField
      name="role"
      label={t("members.role")}
      hint={t("members.roleHint")}
      options={roles()}
      defaultValue="member"
    />
  );
}

/** A role that an admin can change in place, unless there is no `onChange`. */
export function RoleCell({ role, onChange }: { role: Role; onChange?: (role: Role) => void }) {
  const isAdmin = useCan().configure;
  if (!isAdmin || !onChange) return <td>{t(`members.roles.${role}`)}</td>;
  return (
    <td>
      <Select
        aria-label={t("members.role")}
        options={roles()}
        value={role}
        onChange={(event) => onChange(event.target.value as Role)}
      />
    </td>
  );
}
