import { t } from "i18next";
import { Redirect, Route, Switch } from "wouter";
import { Audit } from "@/features/audit/Audit";
import { Memory } from "@/features/memory/Memory";
import { Access } from "@/features/settings/Access";
import { AgentPage } from "@/features/settings/AgentPage";
import { Agents } from "@/features/settings/Agents";
import { Diagnostics } from "@/features/settings/Diagnostics";
import { Guardrails } from "@/features/settings/Guardrails";
import { Limits } from "@/features/settings/Limits";
import { Members } from "@/features/settings/Members";
import { Operations } from "@/features/settings/Operations";
import { Repositories } from "@/features/settings/Repositories";
import { Teams } from "@/features/settings/Teams";
import { NotFound } from "./Boundary";
import { NavLink } from "./NavLink";
import { useSettingsGroups } from "./settingsMap";

export function SettingsPages() {
  const groups = useSettingsGroups();
  return (
    <div className="split">
      <nav className="settings-nav" aria-label={t("settings.title")}>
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
          <Route path="/settings/guardrails" component={Guardrails} />
          <Route path="/settings/limits" component={Limits} />
          <Route path="/settings/operations" component={Operations} />
          <Route path="/settings/members" component={Members} />
          <Route path="/settings/audit" component={Audit} />
          <Route path="/settings/diagnostics" component={Diagnostics} />
          <Route component={NotFound} />
        </Switch>
      </div>
    </div>
  );
}
