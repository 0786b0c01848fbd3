/** The outside MCP servers whose tools agents may use. Only admins see them. */

import { t } from "i18next";
import { Plug } from "lucide-react";
import { Link } from "wouter";
import { AddButton } from "@/ui/AddButton";
import { mcpServerPath } from "@/ui/address";
import { Page } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { useServers } from "./live";
import { ServerControls } from "./ServerControls";
import { ServerDialog } from "./ServerDialog";
import { ServerSummary } from "./ServerSummary";

export function McpServers() {
  const addButton = <AddButton label={t("mcp.add")} dialog={ServerDialog} />;
  return (
    <Page title={t("settings.mcp")} hint={t("mcp.hint")} action={addButton}>
      <Loaded query={useServers()} empty={<Empty icon={Plug} title={t("mcp.empty")} hint={t("mcp.emptyHint")} />}>
        {(servers) =>
          servers.map((server) => (
            <article key={server.name} className="card padded stack tight" aria-label={server.name}>
              <header className="row">
                <h2 className="grow">
                  <Link href={mcpServerPath(server.name)} dir="auto">
                    {server.name}
                  </Link>
                </h2>
                <ServerControls server={server} />
              </header>
              <ServerSummary server={server} />
            </article>
          ))
        }
      </Loaded>
    </Page>
  );
}
