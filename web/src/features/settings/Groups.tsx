/** The roles that the identity provider's groups have in this workspace. */

import { t } from "i18next";
import { Building2 } from "lucide-react";
import { useState } from "react";
import { useList, useWrite } from "@/api/hooks";
import { useWaysIn } from "@/api/session";
import type { Schemas } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { Section, Table } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { RemoveCell } from "./RemoveCell";
import { type Role, RoleCell, RoleField } from "./roles";

export function Groups() {
  const hasProvider = useWaysIn().data?.oidc;
  const groups = useList("group.list", {});
  if (!hasProvider && !groups.data?.length) return null;
  return (
    <Section
      title={t("groups.title")}
      hint={t("groups.hint")}
      action={<AddButton label={t("groups.add")} dialog={GroupDialog} />}
    >
      <Loaded query={groups} empty={<Empty icon={Building2} title={t("groups.empty")} />}>
        {(groups) => (
          <Table label={t("groups.title")} columns={[t("groups.group"), t("members.role"), ""]}>
            {groups.map((it) => (
              <GroupRow key={it.group} {...it} />
            ))}
          </Table>
        )}
      </Loaded>
    </Section>
  );
}

function GroupRow({ group, role }: Schemas["Group"]) {
  const set = useAction("group.set", { queue: "members" });
  const [isRemoving, setRemoving] = useState(false);
  return (
    <tr>
      <th scope="row">
        <code>{group}</code>
      </th>
      <RoleCell role={set.isPending ? set.variables.role : role} onChange={(role) => set.mutate({ group, role })} />
      <RemoveCell onRemove={() => setRemoving(true)} />
      {isRemoving && <RemoveDialog group={group} onClose={() => setRemoving(false)} />}
    </tr>
  );
}

function GroupDialog({ onClose }: { onClose: () => void }) {
  const set = useWrite("group.set");
  const submit = (values: Values) =>
    set.mutateAsync({ group: values.text("group"), role: values.choice<Role>("role") });
  return (
    <FormDialog title={t("groups.add")} action={t("common.add")} change={set} onSubmit={submit} onClose={onClose}>
      <TextField required code name="group" label={t("groups.group")} hint={t("groups.groupHint")} />
      <RoleField />
    </FormDialog>
  );
}

function RemoveDialog({ group, onClose }: { group: string; onClose: () => void }) {
  const remove = useWrite("group.remove");
  return (
    <FormDialog
      danger
      title={t("common.removeTitle", { name: isolate(group) })}
      action={t("common.remove")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ group })}
      onClose={onClose}
    >
      <p>{t("groups.removeHint")}</p>
    </FormDialog>
  );
}
