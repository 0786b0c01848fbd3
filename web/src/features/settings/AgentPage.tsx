/** One agent, with its private notes in the Memory tab. */

import { t } from "i18next";
import { Bot } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { useList, useRead, useWrite } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Agent, Schemas } from "@/api/types";
import { Button } from "@/ui/Button";
import { TextArea } from "@/ui/fields";
import { Form } from "@/ui/Form";
import { Detail, Page } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { SaveBar } from "./SaveBar";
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
    <Page title={agent.name}>
      <Tabs
        label={agent.name}
        value={tab === "memory" ? tab : "profile"}
        tabs={[
          { value: "profile", label: t("agents.profile") },
          { value: "memory", label: t("settings.memory") },
        ]}
        onChange={(next) => navigate(`/settings/agents/${agent.id}/${next}`)}
      >
        <div className="agent-tab">{tab === "memory" ? <Notes agentId={agent.id} /> : <Profile agent={agent} />}</div>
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
      <Detail term={t("agents.id")}>
        <code>{agent.id}</code>
      </Detail>
    </dl>
  );
}

function Notes({ agentId }: { agentId: string }) {
  const notes = useRead("agent_notes.get", { agent_id: agentId });
  return <Loaded query={notes}>{(stored) => <NotesForm agentId={agentId} stored={stored} />}</Loaded>;
}

function NotesForm({ agentId, stored }: { agentId: string; stored: Schemas["Notes"] }) {
  const canWrite = useCan().write;
  const save = useWrite("agent_notes.set");
  // An edit keeps the version that it began on, so it cannot overwrite what the agent has written since.
  const [edit, setEdit] = useState<Schemas["Notes"]>();
  const notes = edit ?? stored;
  const discard = () => {
    setEdit(undefined);
    save.reset();
  };

  return (
    <Form onSubmit={() => save.mutate({ agent_id: agentId, ...notes }, { onSuccess: () => setEdit(undefined) })}>
      <TextArea
        rows={14}
        label={t("agents.notes")}
        hint={t("agents.notesHint")}
        placeholder={t("agents.noNotes")}
        readOnly={!canWrite || save.isPending}
        value={notes.content}
        onChange={(event) => setEdit({ version: notes.version, content: event.target.value })}
      />
      {canWrite && (
        <SaveBar change={save} isDirty={!!edit}>
          {edit && <Button onClick={discard}>{t("common.discard")}</Button>}
        </SaveBar>
      )}
    </Form>
  );
}
