/** A workspace's front page: the way to a first plan, a new conversation, and the work that is under way. */

import { t } from "i18next";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useList, useRead } from "@/api/hooks";
import { useCan } from "@/api/session";
import type { Agent, Schemas } from "@/api/types";
import { NewConversation } from "@/features/conversation/NewConversation";
import { WaitingItem } from "@/features/inbox/WaitingItem";
import { Overview } from "@/features/overview/Overview";
import { NewAgentDialog } from "@/features/settings/NewAgentDialog";
import { NewRepoDialog } from "@/features/settings/NewRepoDialog";
import { Button } from "@/ui/Button";
import { PageHeading, Section } from "@/ui/layout";
import { Remark } from "@/ui/Remark";
import { Callout, Loaded, together } from "@/ui/states";
import { StateIcon } from "@/ui/Status";

export function Home() {
  const agents = useList("agent.list", {});
  const repos = useList("repo.list", {});
  return (
    <div className="scroll">
      <div className="page home">
        <PageHeading title={t("home.title")} hint={t("home.hint")} />
        <NoModelNotice />
        <Loaded query={together(agents, repos)}>{([agents, repos]) => <Start agents={agents} repos={repos} />}</Loaded>
        <Overview drawRequest={(request) => <WaitingItem key={request.id} request={request} />} />
        <MemoryLine />
      </div>
    </div>
  );
}

function NoModelNotice() {
  const server = useRead("server.diagnostics", {}).data;
  return (
    server &&
    !server.default_model && (
      <Callout tone="warn">
        <Remark text={t("home.noModel")} />
      </Callout>
    )
  );
}

function Start({ agents: [first, ...others], repos }: { agents: Agent[]; repos: Schemas["Repo"][] }) {
  const canWrite = useCan().write;
  // The list of steps goes once a repository is added, and the dialog may still have a warning to show.
  const [open, setOpen] = useState<"agent" | "repo">();
  const close = () => setOpen(undefined);
  if (!canWrite) return <Callout>{t("conversation.readOnly")}</Callout>;
  return (
    <>
      {(!first || repos.length === 0) && <Setup hasAgent={!!first} hasRepo={repos.length > 0} onOpen={setOpen} />}
      {first && <NewConversation agents={[first, ...others]} repos={repos} />}
      {open === "agent" && <NewAgentDialog onClose={close} />}
      {open === "repo" && <NewRepoDialog onClose={close} />}
    </>
  );
}

interface SetupProps {
  hasAgent: boolean;
  hasRepo: boolean;
  onOpen: (dialog: "agent" | "repo") => void;
}

function Setup({ hasAgent, hasRepo, onOpen }: SetupProps) {
  const canConfigure = useCan().configure;
  if (!canConfigure) return hasAgent ? null : <Callout>{t("home.needsAdmin")}</Callout>;
  return (
    <Section title={t("home.setup")}>
      <ol className="card rows">
        <SetupStep name="agent" isDone={hasAgent}>
          <Button variant="primary" onClick={() => onOpen("agent")}>
            {t("agents.create")}
          </Button>
        </SetupStep>
        <SetupStep name="repo" isDone={hasRepo}>
          <Button variant={hasAgent ? "primary" : "plain"} onClick={() => onOpen("repo")}>
            {t("repos.add")}
          </Button>
        </SetupStep>
        <SetupStep name="plan" isDone={false} />
      </ol>
    </Section>
  );
}

function SetupStep({
  name,
  isDone,
  children,
}: {
  name: "agent" | "repo" | "plan";
  isDone: boolean;
  children?: ReactNode;
}) {
  return (
    <li className="row setup-step">
      <StateIcon state={isDone ? "done" : "pending"} />
      <div className="grow">
        <strong>{t(`home.step.${name}`)}</strong>
        <p className="muted">{t(`home.stepHint.${name}`)}</p>
      </div>
      {isDone ? <span className="muted">{t("state.done")}</span> : children}
    </li>
  );
}

function MemoryLine() {
  const status = useRead("memory.status", {}).data;
  if (!status?.facts) return null;
  return <Link href="/settings/memory">{t("home.memory", { count: status.facts })}</Link>;
}
