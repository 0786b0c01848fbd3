/** A composer with no space yet. The first message makes one, and gives it its title. */

import { t } from "i18next";
import { Bot, FolderGit2 } from "lucide-react";
import { useRef, useState } from "react";
import { useLocation } from "wouter";
import { useWrite } from "@/api/hooks";
import { markNewborn } from "@/api/spaceLog";
import type { Agent, Mode, Schemas } from "@/api/types";
import { useWorkspace } from "@/api/session";
import { spacePath } from "@/ui/address";
import { Button } from "@/ui/Button";
import { Menu, MenuChecks, MenuChoices } from "@/ui/Menu";
import { Composer } from "./Composer";
import { EnforcementBadge } from "./ModeMenu";
import { titleOf } from "./title";
import "./conversation.css";

export function NewConversation({ agents, repos }: { agents: [Agent, ...Agent[]]; repos: Schemas["Repo"][] }) {
  const [, navigate] = useLocation();
  const [mode, setMode] = useState<Mode>("plan");
  const [agentId, setAgentId] = useState<string>();
  const [chosenRepoIds, setRepoIds] = useState<string[]>();
  const create = useWrite("space.create");
  const send = useWrite("space.send");
  // If a space is made and its message is refused, sending again must not leave an empty one behind.
  const made = useRef(new Map<string, string>());

  const agent = agents.find((it) => it.id === agentId) ?? agents[0];
  const repoIds = chosenRepoIds ?? repos.slice(0, 1).map((it) => it.id);
  const repoNames = repos.filter((it) => repoIds.includes(it.id)).map((it) => it.name);

  const start = async (text: string) => {
    const setup = { agent_id: agent.id, repo_ids: repoIds, mode };
    const key = JSON.stringify(setup);
    const spaceId = made.current.get(key) ?? (await create.mutateAsync({ ...setup, title: titleOf(text) })).id;
    made.current.set(key, spaceId);
    await send.mutateAsync({ space_id: spaceId, text });
    markNewborn(spaceId);
    navigate(spacePath(spaceId));
  };

  return (
    <Composer draftKey={useWorkspace().id} mode={mode} onMode={setMode} onSend={start}>
      {agent.adapter === "claude_code" && mode !== "agent" && <EnforcementBadge />}
      <Menu
        trigger={
          <Button variant="quiet" icon={Bot} title={t("common.agent")}>
            <bdi>{agent.name}</bdi>
          </Button>
        }
      >
        <MenuChoices
          label={t("common.agent")}
          value={agent.id}
          options={agents.map((it) => ({ value: it.id, label: it.name, hint: it.role ?? undefined }))}
          onChange={setAgentId}
        />
      </Menu>
      {repos.length > 0 && (
        <Menu
          trigger={
            <Button variant="quiet" icon={FolderGit2} title={t("settings.repositories")}>
              <bdi>{repoNames.join(", ") || t("home.noRepository")}</bdi>
            </Button>
          }
        >
          <MenuChecks
            values={repoIds}
            options={repos.map((it) => ({ value: it.id, label: it.name }))}
            onChange={setRepoIds}
          />
        </Menu>
      )}
    </Composer>
  );
}
