/** Named groups of agents, which pipelines dispatch. */

import { t } from "i18next";
import { Network, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import { useList, useNames, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Schemas } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { Badge } from "@/ui/Badge";
import { IconButton } from "@/ui/Button";
import { FormDialog } from "@/ui/Dialog";
import { Choice, SelectField, TextField } from "@/ui/fields";
import type { Values } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { Page, Table } from "@/ui/layout";
import { useNewNameCheck } from "@/ui/newName";
import { Empty, Loaded } from "@/ui/states";

type Team = Schemas["Team"];

export function Teams() {
  const columns = [t("common.name"), t("teams.leader"), t("teams.members"), ""];
  const empty = <Empty icon={Network} title={t("teams.empty")} hint={t("teams.emptyHint")} />;
  return (
    <Page
      title={t("settings.teams")}
      hint={t("teams.hint")}
      action={<AddButton label={t("teams.create")} dialog={TeamDialog} />}
    >
      <Loaded query={useList("team.list", {})} empty={empty}>
        {(teams) => (
          <Table label={t("settings.teams")} columns={columns}>
            {teams.map((team) => (
              <TeamRow key={team.id} team={team} />
            ))}
          </Table>
        )}
      </Loaded>
    </Page>
  );
}

function TeamRow({ team }: { team: Team }) {
  const isAdmin = useCan().configure;
  const names = useNames();
  const [dialog, setDialog] = useState<"edit" | "delete">();
  const close = () => setDialog(undefined);
  return (
    <tr>
      <th scope="row">
        <bdi>{team.name}</bdi>
      </th>
      <td>
        <bdi>{names.agent(team.leader_id)}</bdi>
      </td>
      <td>
        <div className="row wrap">
          {team.member_ids.map((id) => (
            <Badge key={id}>
              <bdi>{names.agent(id)}</bdi>
            </Badge>
          ))}
        </div>
      </td>
      <td>
        {isAdmin && <IconButton icon={Pencil} label={t("teams.edit")} onClick={() => setDialog("edit")} />}
        {isAdmin && <IconButton icon={Trash2} label={t("common.delete")} onClick={() => setDialog("delete")} />}
        {dialog === "edit" && <TeamDialog team={team} onClose={close} />}
        {dialog === "delete" && <DeleteDialog team={team} onClose={close} />}
      </td>
    </tr>
  );
}

function TeamDialog({ team, onClose }: { team?: Team; onClose: () => void }) {
  const checkName = useNewNameCheck("team.list");
  const save = useWrite("team.save", { check: team ? undefined : checkName });
  const agents = useList("agent.list", {}).data ?? [];
  const [chosenLeader, setLeader] = useState(team?.leader_id);
  const leader = chosenLeader ?? agents[0]?.id ?? "";
  const submit = (values: Values) =>
    save.mutateAsync({ name: values.text("name"), leader_id: leader, member_ids: values.all("members") });

  return (
    <FormDialog
      title={t(team ? "teams.edit" : "teams.create")}
      action={t("common.save")}
      change={save}
      fields={["name"]}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField required name="name" label={t("common.name")} readOnly={!!team} defaultValue={team?.name} />
      <SelectField
        required
        label={t("teams.leader")}
        hint={t(agents.length > 0 ? "teams.leaderHint" : "agents.empty")}
        options={agents.map((it) => ({ value: it.id, label: it.name }))}
        value={leader}
        onChange={(event) => setLeader(event.target.value)}
      />
      <fieldset className="field" hidden={agents.length < 2}>
        <legend>{t("teams.others")}</legend>
        {agents
          .filter((it) => it.id !== leader)
          .map(({ id, name }) => (
            <Choice key={id} name="members" value={id} defaultChecked={team?.member_ids.includes(id)}>
              <bdi>{name}</bdi>
            </Choice>
          ))}
      </fieldset>
    </FormDialog>
  );
}

function DeleteDialog({ team, onClose }: { team: Team; onClose: () => void }) {
  const remove = useWrite("team.delete");
  return (
    <FormDialog
      danger
      title={t("common.deleteTitle", { name: isolate(team.name) })}
      action={t("common.delete")}
      change={remove}
      onSubmit={() => remove.mutateAsync({ team_id: team.id })}
      onClose={onClose}
    >
      <p>{t("teams.deleteHint")}</p>
    </FormDialog>
  );
}
