import { t } from "i18next";
import { useEffect, useRef } from "react";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { Audit } from "@/features/audit/Audit";
import { ChannelPage } from "@/features/channels/ChannelPage";
import { Channels } from "@/features/channels/Channels";
import { Fleet } from "@/features/fleet/Fleet";
import { McpServerPage } from "@/features/mcp/McpServerPage";
import { McpServers } from "@/features/mcp/McpServers";
import { Memory } from "@/features/memory/Memory";
import { Access } from "@/features/settings/Access";
import { AgentPage } from "@/features/settings/AgentPage";
import { Agents } from "@/features/settings/Agents";
import { Diagnostics } from "@/features/settings/Diagnostics";
import { General } from "@/features/settings/General";
import { Guardrails } from "@/features/settings/Guardrails";
import { Limits } from "@/features/settings/Limits";
import { Members } from "@/features/settings/Members";
import { Operations } from "@/features/settings/Operations";
import { Repositories } from "@/features/settings/Repositories";
import { Secrets } from "@/features/settings/Secrets";
import { Teams } from "@/features/settings/Teams";
import { TriggerPage } from "@/features/triggers/TriggerPage";
import { Triggers } from "@/features/triggers/Triggers";
import { NotFound } from "./Boundary";
import { NavLink } from "./NavLink";
import { useSettingsGroups } from "./settingsMap";

const centreOf = (element: HTMLElement) => element.getBoundingClientRect().x + element.offsetWidth / 2;

export function SettingsPages() {
  const groups = useSettingsGroups();
  const [path] = useLocation();
  const nav = useRef<HTMLElement>(null);
  // On a phone the pages are one strip, which is longer than the screen.
  useEffect(() => {
    const current = nav.current?.querySelector<HTMLElement>("[aria-current]");
    if (nav.current && current) nav.current.scrollLeft += centreOf(current) - centreOf(nav.current);
  }, [path]);

  return (
    <div className="split">
      <nav ref={nav} className="settings-nav" aria-label={t("settings.title")}>
        {groups.map(({ name, pages }) => (
          <div key={name} role="group" aria-label={t(`settings.${name}`)}>
            <h2 className="caption nav-caption">{t(`settings.${name}`)}</h2>
            {pages.map(({ name, icon }) => (
              <NavLink key={name} href={`/settings/${name}`} icon={icon} label={t(`settings.${name}`)} />
            ))}
          </div>
        ))}
      </nav>
      <div className="fill">
        <Switch>
          <Route path="/settings">
            <Redirect replace href="/settings/agents" />
          </Route>
          <Route path="/settings/agents" component={Agents} />
          <Route path="/settings/agents/:id/:tab?">{({ id, tab }) => <AgentPage id={id} tab={tab} />}</Route>
          <Route path="/settings/teams" component={Teams} />
          <Route path="/settings/memory/:tab?">{({ tab }) => <Memory tab={tab} />}</Route>
          <Route path="/settings/access" component={Access} />
          <Route path="/settings/repositories" component={Repositories} />
          <Route path="/settings/mcp" component={McpServers} />
          <Route path="/settings/mcp/:name">{({ name }) => <McpServerPage key={name} name={name} />}</Route>
          <Route path="/settings/triggers" component={Triggers} />
          <Route path="/settings/triggers/:id">{({ id }) => <TriggerPage id={id} />}</Route>
          <Route path="/settings/notifications" component={Channels} />
          <Route path="/settings/notifications/:id">{({ id }) => <ChannelPage id={id} />}</Route>
          <Route path="/settings/secrets" component={Secrets} />
          <Route path="/settings/guardrails" component={Guardrails} />
          <Route path="/settings/limits" component={Limits} />
          <Route path="/settings/operations" component={Operations} />
          <Route path="/settings/members" component={Members} />
          <Route path="/settings/audit" component={Audit} />
          <Route path="/settings/general" component={General} />
          <Route path="/settings/fleet" component={Fleet} />
          <Route path="/settings/diagnostics" component={Diagnostics} />
          <Route component={NotFound} />
        </Switch>
      </div>
    </div>
  );
}
