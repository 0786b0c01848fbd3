import { t } from "i18next";
import { Bot } from "lucide-react";
import { Link } from "wouter";
import { useList } from "@/api/hooks";
import { AddButton } from "@/ui/AddButton";
import { Page, Table } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { NewAgentDialog } from "./NewAgentDialog";

export function Agents() {
  const columns = [t("common.name"), t("agents.role"), t("agents.adapter"), t("agents.model")];
  return (
    <Page
      title={t("settings.agents")}
      hint={t("agents.hint")}
      action={<AddButton label={t("agents.create")} dialog={NewAgentDialog} />}
    >
      <Loaded
        query={useList("agent.list", {})}
        empty={<Empty icon={Bot} title={t("agents.empty")} hint={t("home.stepHint.agent")} />}
      >
        {(agents) => (
          <Table label={t("settings.agents")} columns={columns}>
            {agents.map(({ id, name, role, adapter, model }) => (
              <tr key={id}>
                <th scope="row">
                  <Link href={`/settings/agents/${id}`} dir="auto">
                    {name}
                  </Link>
                </th>
                <td>
                  <bdi>{role ?? "general"}</bdi>
                </td>
                <td>{t(`agents.adapters.${adapter}`)}</td>
                <td>{model ? <code>{model}</code> : t("common.default")}</td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
    </Page>
  );
}
