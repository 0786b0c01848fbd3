import { t } from "i18next";
import { useNames } from "@/api/hooks";
import type { McpServer } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { Time } from "@/ui/format";
import { Detail } from "@/ui/layout";
import { Callout, Explanation } from "@/ui/states";

export const STATE_TONES = { offered: "good", changed: "warn", missing: "bad", unmarked: "neutral" } as const;
const STATES = ["offered", "changed", "missing", "unmarked"] as const;

export function ServerSummary({ server }: { server: McpServer }) {
  const names = useNames();
  const states = STATES.filter((it) => server.tool_counts[it] > 0);
  const agents = server.agent_ids?.flatMap((id) => names.agent(id) ?? []).join(", ");
  return (
    <>
      <dl className="details">
        <Detail term={t("mcp.url")}>
          <code>{server.url}</code>
        </Detail>
        {server.secret && (
          <Detail term={t("mcp.secret")}>
            <code>{server.secret}</code>
          </Detail>
        )}
        <Detail term={t("settings.agents")}>
          <bdi>{agents === undefined ? t("mcp.allAgents") : agents || t("common.none")}</bdi>
        </Detail>
        <Detail term={t("mcp.tools")}>
          <div className="row wrap">
            {states.length === 0 && t("common.none")}
            {states.map((state) => (
              <Badge key={state} tone={STATE_TONES[state]}>
                {t(`mcp.state.${state}`)}: {server.tool_counts[state]}
              </Badge>
            ))}
          </div>
        </Detail>
        {server.checked_at && (
          <Detail term={t("mcp.checked")}>
            <Time at={server.checked_at} />
          </Detail>
        )}
      </dl>
      {server.problem && (
        <Callout tone="bad">
          <strong>{t("mcp.unreadable")}</strong>
          <Explanation text={server.problem} />
        </Callout>
      )}
    </>
  );
}
