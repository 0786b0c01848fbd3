import { t } from "i18next";
import {
  Archive,
  ChevronsUpDown,
  Inbox,
  LogOut,
  MessageSquare,
  Plus,
  Search,
  Settings,
  SquarePen,
  UserRound,
  Workflow,
} from "lucide-react";
import { useLocation } from "wouter";
import { usePages } from "@/api/hooks";
import { useWaiting } from "@/api/inbox";
import { useCan, usePerson, useWorkspace } from "@/api/session";
import { useStore } from "@/api/store";
import type { Workspace } from "@/api/types";
import { MODE_ICONS } from "@/features/conversation/ModeMenu";
import { leave } from "@/features/entry/leave";
import { LANGUAGE_NAMES, LANGUAGES } from "@/i18n";
import { spacePath, workspacePath } from "@/ui/address";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { optionsOf } from "@/ui/fields";
import { Menu, MenuChoices, MenuItem } from "@/ui/Menu";
import { chooseLanguage, chooseTheme, language, theme, THEMES } from "@/ui/preferences";
import { Loaded } from "@/ui/states";
import { showError } from "@/ui/Toast";
import { NavLink } from "./NavLink";

const SPACES_PAGE = 50;
/** Nothing announces a space that someone else has made. */
const SPACES_POLL_MS = 20_000;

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
      <div className="scroll">
        <Spaces />
      </div>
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

function Spaces() {
  const spaces = usePages("space.list", { limit: SPACES_PAGE }, { refetchInterval: SPACES_POLL_MS });
  const waiting = new Set(useWaiting().data?.map((it) => it.space_id));
  return (
    <Loaded query={spaces} empty={<p className="nav-link muted">{t("shell.noConversations")}</p>}>
      {(items) => (
        <>
          {items.map(({ id, title, mode }) => (
            <NavLink
              key={id}
              href={spacePath(id)}
              icon={mode === "agent" ? MessageSquare : MODE_ICONS[mode]}
              label={title}
            >
              {waiting.has(id) && <span className="attention" role="img" aria-label={t("home.waiting")} />}
            </NavLink>
          ))}
          {spaces.hasNextPage && (
            <Button variant="quiet" busy={spaces.isFetchingNextPage} onClick={() => void spaces.fetchNextPage()}>
              {t("common.showMore")}
            </Button>
          )}
        </>
      )}
    </Loaded>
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
