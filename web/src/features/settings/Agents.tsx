import { t } from "i18next";
import { Bot } from "lucide-react";
import { Link } from "wouter";
import { useList } from "@/api/hooks";
import { AddButton } from "@/ui/AddButton";
import { Page, Table } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { AgentControls } from "./AgentControls";
import { NewAgentDialog } from "./NewAgentDialog";

export function Agents() {
  const columns = [t("common.name"), t("agents.role"), t("agents.adapter"), t("agents.model"), ""];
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
            {agents.map((agent) => (
              <tr key={agent.id}>
                <th scope="row">
                  <Link href={`/settings/agents/${agent.id}`} dir="auto">
                    {agent.name}
                  </Link>
                </th>
                <td>
                  <bdi>{agent.role ?? "general"}</bdi>
                </td>
                <td>{t(`agents.adapters.${agent.adapter}`)}</td>
                <td>{agent.model ? <code>{agent.model}</code> : t("common.default")}</td>
                <td>
                  <AgentControls agent={agent} />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
    </Page>
  );
}
