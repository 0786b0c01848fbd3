import { t } from "i18next";
import { Users } from "lucide-react";
import { useState } from "react";
import { useList, useWrite } from "@/api/hooks";
import { usePerson } from "@/api/session";
import type { Schemas } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { Badge } from "@/ui/Badge";
import { FormDialog } from "@/ui/Dialog";
import { TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { Page, Section } from "@/ui/layout";
import { Callout, Empty, Loaded } from "@/ui/states";
import { useAction } from "@/ui/Toast";
import { Groups } from "./Groups";
import { LongTable } from "./LongTable";
import { RemoveCell } from "./RemoveCell";
import { type Role, RoleCell, RoleField } from "./roles";
import { Tokens } from "./Tokens";

type Member = Schemas["Member"];

export function Members() {
  const columns = [t("common.name"), t("members.role"), t("members.source"), ""];
  const empty = <Empty icon={Users} title={t("members.empty")} hint={t("members.emptyHint")} />;
  return (
    <Page title={t("settings.members")} hint={t("members.hint")}>
      <Groups />
      <Section title={t("members.title")} action={<AddButton label={t("members.add")} dialog={MemberDialog} />}>
        <Loaded query={useList("member.list", {})} empty={empty}>
          {(members) => (
            <LongTable
              label={t("members.title")}
              searchLabel={t("members.search")}
              columns={columns}
              items={members}
              textOf={({ name, groups }) => [name, ...groups].join("\n")}
            >
              {(member) => <MemberRow key={member.user_id} member={member} />}
            </LongTable>
          )}
        </Loaded>
      </Section>
      <Tokens />
    </Page>
  );
}

function MemberRow({ member }: { member: Member }) {
  const { user_id, name, role, groups } = member;
  const isMe = usePerson().user_id === user_id;
  const update = useAction("member.update", { queue: "members" });
  const [isRemoving, setRemoving] = useState(false);
  const [lesserRole, setLesserRole] = useState<Role>();
  const choose = (next: Role) => (role === "admin" ? setLesserRole(next) : update.mutate({ user_id, role: next }));
  // One slip of a select must not cost an admin their own role.
  const isFixed = isMe || groups.length > 0;
  return (
    <tr>
      <th scope="row">
        <bdi>{name}</bdi> {isMe && <Badge>{t("common.you")}</Badge>}
      </th>
      <RoleCell role={update.isPending ? update.variables.role : role} onChange={isFixed ? undefined : choose} />
      <td>{groups.length > 0 ? <code>{groups.join(", ")}</code> : t("members.addedHere")}</td>
      <RemoveCell onRemove={() => setRemoving(true)} />
      {isRemoving && <RemoveDialog member={member} onClose={() => setRemoving(false)} />}
      {lesserRole && <DemoteDialog member={member} role={lesserRole} onClose={() => setLesserRole(undefined)} />}
    </tr>
  );
}

function MemberDialog({ onClose }: { onClose: () => void }) {
  const add = useWrite("member.add");
  const submit = (values: Values) => add.mutateAsync({ name: values.text("name"), role: values.choice<Role>("role") });
  return (
    <FormDialog title={t("members.add")} action={t("common.add")} change={add} onSubmit={submit} onClose={onClose}>
      <TextField required name="name" label={t("common.name")} />
      <RoleField />
    </FormDialog>
  );
}

function RemoveDialog({ member, onClose }: { member: Member; onClose: () => void }) {
  const { user_id, name, groups } = member;
  const remove = useWrite("member.remove");
  return (
    <FormDialog
      danger
      title={t("common.removeTitle", { name: isolate(name) })}
      action={t("common.remove")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ user_id })}
      onClose={onClose}
    >
      <p>{t("members.removeHint")}</p>
      {groups.length > 0 && <p className="muted">{t("members.returnsHint")}</p>}
      <Warnings member={member} />
    </FormDialog>
  );
}

function DemoteDialog({ member, role, onClose }: { member: Member; role: Role; onClose: () => void }) {
  const update = useWrite("member.update", { queue: "members" });
  return (
    <FormDialog
      danger
      title={t("members.demoteTitle", { name: isolate(member.name), role: t(`members.roles.${role}`) })}
      action={t("members.demote")}
      change={update}
      onSubmit={() => update.mutateAsync({ user_id: member.user_id, role })}
      onClose={onClose}
    >
      <p>{t("members.demoteHint")}</p>
      <Warnings member={member} />
    </FormDialog>
  );
}

/** What makes it hard to undo that this person loses their role. */
function Warnings({ member }: { member: Member }) {
  const isMe = usePerson().user_id === member.user_id;
  const admins = useList("member.list", {}, { staleTime: 0 }).data?.filter((it) => it.role === "admin");
  const isLastAdmin = member.role === "admin" && admins?.length === 1;
  return (
    <>
      {isMe && <Callout tone="warn">{t("members.isYou")}</Callout>}
      {isLastAdmin && <Callout tone="warn">{t("members.isLastAdmin")}</Callout>}
    </>
  );
}
