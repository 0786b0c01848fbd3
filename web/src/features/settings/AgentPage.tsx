/** One agent, with its private notes in the Memory tab. */

import { t } from "i18next";
import { Bot } from "lucide-react";
import { useLocation } from "wouter";
import { useList } from "@/api/hooks";
import type { Agent } from "@/api/types";
import { Detail, Page } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { AgentControls } from "./AgentControls";
import { AgentNotes } from "./AgentNotes";
import "./settings.css";

export function AgentPage({ id, tab }: { id: string; tab?: string }) {
  return (
    <Loaded query={useList("agent.list", {})}>
      {(agents) => {
        const agent = agents.find((it) => it.id === id);
        return agent ? <AgentTabs agent={agent} tab={tab} /> : <Empty icon={Bot} title={t("problem.not_found")} />;
      }}
    </Loaded>
  );
}

function AgentTabs({ agent, tab }: { agent: Agent; tab?: string }) {
  const [, navigate] = useLocation();
  return (
    <Page title={agent.name} action={<AgentControls agent={agent} />}>
      <Tabs
        label={agent.name}
        value={tab === "memory" ? tab : "profile"}
        tabs={[
          { value: "profile", label: t("agents.profile") },
          { value: "memory", label: t("settings.memory") },
        ]}
        onChange={(next) => navigate(`/settings/agents/${agent.id}/${next}`)}
      >
        <div className="agent-tab">
          {tab === "memory" ? <AgentNotes agentId={agent.id} /> : <Profile agent={agent} />}
        </div>
      </Tabs>
    </Page>
  );
}

function Profile({ agent }: { agent: Agent }) {
  return (
    <dl className="details">
      <Detail term={t("agents.role")}>
        <bdi>{agent.role ?? "general"}</bdi>
      </Detail>
      <Detail term={t("agents.adapter")}>{t(`agents.adapters.${agent.adapter}`)}</Detail>
      <Detail term={t("agents.model")}>{agent.model ? <code>{agent.model}</code> : t("common.default")}</Detail>
      <Detail term={t("agents.instructions")}>
        <p className="verbatim" dir="auto">
          {agent.instructions ?? t("common.none")}
        </p>
      </Detail>
      <Detail term={t("agents.id")}>
        <code>{agent.id}</code>
      </Detail>
    </dl>
  );
}
