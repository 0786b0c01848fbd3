import { t } from "i18next";
import {
  Archive,
  ChevronsUpDown,
  Inbox,
  LogOut,
  Plus,
  Search,
  Settings,
  SquarePen,
  UserRound,
  Workflow,
} from "lucide-react";
import { useLocation } from "wouter";
import { useWaiting } from "@/api/inbox";
import { useCan, usePerson, useWorkspace } from "@/api/session";
import { useStore } from "@/api/store";
import type { Workspace } from "@/api/types";
import { leave } from "@/features/entry/leave";
import { LANGUAGE_NAMES, LANGUAGES } from "@/i18n";
import { workspacePath } from "@/ui/address";
import { Badge } from "@/ui/Badge";
import { optionsOf } from "@/ui/fields";
import { Menu, MenuChoices, MenuItem } from "@/ui/Menu";
import { chooseLanguage, chooseTheme, language, theme, THEMES } from "@/ui/preferences";
import { showError } from "@/ui/Toast";
import { NavLink } from "./NavLink";
import { SpaceList } from "./SpaceList";

interface Props {
  workspaces: Workspace[];
  onJump: () => void;
  /** A link has been followed. */
  onLeave: () => void;
}

export function Sidebar({ workspaces, onJump, onLeave }: Props) {
  const waiting = useWaiting().data?.length ?? 0;
  return (
    <nav
      className="sidebar"
      aria-label={t("shell.navigation")}
      onClick={({ target }) => (target as Element).closest("a") && onLeave()}
    >
      <WorkspaceMenu workspaces={workspaces} />
      <NavLink href="/" icon={SquarePen} label={t("shell.newConversation")} />
      <NavLink href="/inbox" icon={Inbox} label={t("inbox.title")}>
        {waiting > 0 && <Badge tone="accent">{waiting}</Badge>}
      </NavLink>
      <NavLink href="/pipelines" icon={Workflow} label={t("pipelines.title")} />
      <button type="button" className="nav-link" onClick={onJump}>
        <Search />
        <span className="grow">{t("shell.jump")}</span>
        <kbd>{navigator.userAgent.includes("Mac") ? "⌘K" : "Ctrl K"}</kbd>
      </button>
      <h2 className="caption nav-caption">{t("shell.conversations")}</h2>
      <SpaceList />
      <NavLink href="/archived" icon={Archive} label={t("archive.link")} />
      <NavLink href="/settings" icon={Settings} label={t("settings.title")} />
      <PersonMenu />
    </nav>
  );
}

function WorkspaceMenu({ workspaces }: { workspaces: Workspace[] }) {
  const { id, name } = useWorkspace();
  const [, navigate] = useLocation();
  const canCreate = useCan().runServer;
  const trigger = (
    <button type="button" className="nav-link workspace-button" title={t("shell.workspaces")}>
      <img src="/icon.svg" alt="" width={20} height={20} />
      <bdi className="truncate">{name}</bdi>
      <ChevronsUpDown />
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoices
        label={t("shell.workspaces")}
        value={id}
        options={workspaces.map((it) => ({ value: it.id, label: it.name }))}
        onChange={(next) => navigate(workspacePath(next))}
      />
      {canCreate && <hr />}
      {canCreate && (
        <MenuItem icon={Plus} label={t("entry.newWorkspace")} onClick={() => navigate("~/new-workspace")} />
      )}
    </Menu>
  );
}

function PersonMenu() {
  const { name } = usePerson();
  const trigger = (
    <button type="button" className="nav-link" title={t("shell.account")}>
      <UserRound />
      <bdi className="truncate">{name}</bdi>
    </button>
  );
  return (
    <Menu trigger={trigger}>
      <MenuChoices
        label={t("shell.theme")}
        value={useStore(theme)}
        options={optionsOf(THEMES, (it) => t(`theme.${it}`))}
        onChange={chooseTheme}
      />
      <hr />
      <MenuChoices
        label={t("shell.language")}
        value={useStore(language)}
        options={optionsOf(LANGUAGES, (it) => LANGUAGE_NAMES[it])}
        onChange={(next) => void chooseLanguage(next).catch(showError)}
      />
      <hr />
      <MenuItem icon={LogOut} label={t("shell.signOut")} onClick={leave} />
    </Menu>
  );
}
