/** One server, with its tools and what an admin has decided about each. */

import { t } from "i18next";
import { Plug } from "lucide-react";
import { useLocation } from "wouter";
import { useWorkspace } from "@/api/session";
import { readKeptJson } from "@/api/tabStorage";
import type { McpTool } from "@/api/types";
import { Button } from "@/ui/Button";
import { useKeptJson } from "@/ui/kept";
import { Page, Section } from "@/ui/layout";
import { Empty, Failure, Loaded } from "@/ui/states";
import { useServers, useTools } from "./live";
import { type Decision, decisionOn, type Decisions, standing } from "./marks";
import { useServerEdit } from "./saving";
import { ServerControls } from "./ServerControls";
import { ServerSummary } from "./ServerSummary";
import { ToolRow } from "./ToolRow";
import "./mcp.css";

export function McpServerPage({ name }: { name: string }) {
  const [, navigate] = useLocation();
  const leave = () => navigate("/settings/mcp", { replace: true });
  return (
    <Loaded query={useServers()}>
      {(servers) => {
        const server = servers.find((it) => it.name === name);
        if (!server) return <Empty icon={Plug} title={t("problem.not_found")} />;
        return (
          <Page title={name} action={<ServerControls server={server} onRemoved={leave} />}>
            <div className="card padded stack tight">
              <ServerSummary server={server} />
            </div>
            <Tools serverName={name} />
          </Page>
        );
      }}
    </Loaded>
  );
}

function Tools({ serverName }: { serverName: string }) {
  const keptName = `marks:${useWorkspace().id}:${serverName}`;
  const [kept = [], keep] = useKeptJson<Decisions>(keptName);
  const query = useTools(serverName);
  const decisions = standing(kept, query.data ?? []);
  const edit = useServerEdit();
  const decide = (tool: McpTool, decision: Decision) =>
    keep([...decisions.filter(([name]) => name !== tool.name), [tool.name, decision]]);
  const discard = () => {
    keep(undefined);
    edit.reset();
  };
  // What is marked while the save is under way stays.
  const onSuccess = () => {
    const saved = decisions.map((it) => JSON.stringify(it));
    keep(readKeptJson<Decisions>(keptName)?.filter((it) => !saved.includes(JSON.stringify(it))));
  };

  return (
    <Section title={t("mcp.tools")} hint={t("mcp.toolsHint")}>
      <Loaded query={query} empty={<Empty icon={Plug} title={t("mcp.noTools")} />}>
        {(tools) => (
          <div className="card rows">
            {tools.map((tool) => (
              <ToolRow
                key={tool.name}
                tool={tool}
                decision={decisionOn(tool, decisions)}
                onDecide={(it) => decide(tool, it)}
              />
            ))}
          </div>
        )}
      </Loaded>
      {(decisions.length > 0 || edit.error) && (
        <div className="marks-bar stack tight">
          <Failure error={edit.error} />
          <div className="actions">
            <Button onClick={discard}>{t("common.discard")}</Button>
            <Button
              variant="primary"
              busy={edit.isPending}
              onClick={() => edit.mutate({ settings: { name: serverName }, decisions }, { onSuccess })}
            >
              {t("common.save")}
            </Button>
          </div>
        </div>
      )}
    </Section>
  );
}
