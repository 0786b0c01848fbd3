/** A composer with no space yet. The first message makes one, and gives it its title. */

import { t } from "i18next";
import { Bot, FolderGit2 } from "lucide-react";
import { useLocation } from "wouter";
import { isGone } from "@/api/client";
import { useWrite } from "@/api/hooks";
import { markNewborn } from "@/api/spaceLog";
import type { Agent, Mode, Schemas } from "@/api/types";
import { useWorkspace } from "@/api/session";
import { spacePath } from "@/ui/address";
import { Button } from "@/ui/Button";
import { useKeptJson } from "@/ui/kept";
import { Menu, MenuChecks, MenuChoices } from "@/ui/Menu";
import { Composer } from "./Composer";
import { keepFiles } from "./draftFiles";
import { EnforcementBadge } from "./ModeMenu";
import { type Message, requestFor } from "./outbox";
import { titleOf } from "./title";
import "./conversation.css";

/** What has been chosen for the conversation. It is kept as long as the draft is. */
interface Choices {
  mode?: Mode;
  agentId?: string;
  repoIds?: string[];
  /** A space whose first message did not get through. Sending again must not leave an empty one behind. */
  madeId?: string;
}

export function NewConversation({ agents, repos }: { agents: [Agent, ...Agent[]]; repos: Schemas["Repo"][] }) {
  const [, navigate] = useLocation();
  const workspaceId = useWorkspace().id;
  const [choices = {}, keepChoices] = useKeptJson<Choices>(`new:${workspaceId}`);
  const choose = (change: Choices) => keepChoices({ ...choices, madeId: undefined, ...change });
  const create = useWrite("space.create");
  const send = useWrite("space.send", { onError: (error) => isGone(error) && choose({}) });

  const mode = choices.mode ?? "plan";
  const agent = agents.find((it) => it.id === choices.agentId) ?? agents[0];
  const chosenRepos = repos.filter((it, index) => choices.repoIds?.includes(it.id) ?? index === 0);
  const repoIds = chosenRepos.map((it) => it.id);
  const repoNames = chosenRepos.map((it) => it.name);

  const start = async (message: Pick<Message, "text" | "files">) => {
    const title = titleOf(message.text);
    // `/plan` alone only changes the mode.
    if (!title) {
      keepFiles(workspaceId, message.files);
      return choose({ mode: "plan" });
    }
    const madeId =
      choices.madeId ?? (await create.mutateAsync({ agent_id: agent.id, repo_ids: repoIds, mode, title })).id;
    choose({ madeId });
    // This is not called for someone who has gone on to another page meanwhile.
    const open = () => {
      if (!choices.madeId) markNewborn(madeId);
      navigate(spacePath(madeId));
    };
    await send.mutateAsync(requestFor(madeId, message), { onSuccess: open });
    keepChoices(undefined);
  };

  return (
    <Composer draftKey={workspaceId} mode={mode} onMode={(mode) => choose({ mode })} onSend={start}>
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
          onChange={(agentId) => choose({ agentId })}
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
            onChange={(repoIds) => choose({ repoIds })}
          />
        </Menu>
      )}
    </Composer>
  );
}
