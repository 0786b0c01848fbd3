/** The frame around every page of a workspace. */

import { t } from "i18next";
import { Menu as MenuIcon, WifiOff } from "lucide-react";
import { lazy, useEffect, useRef, useState } from "react";
import { Route, Switch, useLocation } from "wouter";
import { useWorkspace } from "@/api/session";
import { useStore } from "@/api/store";
import { lostStreams } from "@/api/stream";
import type { Workspace } from "@/api/types";
import { useWorkspaceStream } from "@/api/workspaceStream";
import { Archived } from "@/features/conversation/Archived";
import { ReturnedNotices } from "@/features/conversation/ReturnedNotices";
import { GuardrailOverlay } from "@/features/inbox/GuardrailOverlay";
import { Inbox } from "@/features/inbox/Inbox";
import { OvertakenNotices } from "@/features/inbox/OvertakenNotices";
import { Button, IconButton } from "@/ui/Button";
import { Toast } from "@/ui/Toast";
import { Boundary, NotFound } from "./Boundary";
import { CommandMenu, useCommandKey } from "./CommandMenu";
import { Home } from "./Home";
import { PauseNotice } from "./PauseNotice";
import { Sidebar } from "./Sidebar";
import { SpacePage } from "./SpacePage";

const SettingsPages = lazy(async () => ({ default: (await import("./SettingsPages")).SettingsPages }));
const PipelinePages = lazy(async () => ({ default: (await import("./PipelinePages")).PipelinePages }));

export const LAST_WORKSPACE = "workspace";

export function Shell({ workspaces }: { workspaces: Workspace[] }) {
  const { id, name } = useWorkspace();
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const [isJumping, setJumping] = useState(false);
  // On a narrow screen the sidebar is a drawer, which going anywhere closes.
  const [drawerPath, setDrawerPath] = useState<string>();
  const isDrawerOpen = drawerPath === path;

  useWorkspaceStream();
  useCommandKey(setJumping);
  useEffect(() => localStorage.setItem(LAST_WORKSPACE, id), [id]);

  return (
    <div className="shell" data-drawer={isDrawerOpen}>
      <Button className="skip" onClick={() => main.current?.focus()}>
        {t("shell.skip")}
      </Button>
      <header className="narrow-bar row">
        <IconButton
          icon={MenuIcon}
          label={t("shell.menu")}
          aria-expanded={isDrawerOpen}
          onClick={() => setDrawerPath(isDrawerOpen ? undefined : path)}
        />
        <bdi>{name}</bdi>
      </header>
      <Sidebar workspaces={workspaces} onJump={() => setJumping(true)} onLeave={() => setDrawerPath(undefined)} />
      <main ref={main} className="fill" tabIndex={-1}>
        <ConnectionNotice />
        <PauseNotice />
        <OvertakenNotices />
        <ReturnedNotices />
        <Toast />
        <Boundary key={path.split("/")[1]}>
          <Switch>
            <Route path="/" component={Home} />
            <Route path="/inbox" component={Inbox} />
            <Route path="/archived" component={Archived} />
            <Route path="/spaces/:spaceId/*?">{({ spaceId }) => <SpacePage key={spaceId} spaceId={spaceId} />}</Route>
            <Route path="/pipelines/*?" component={PipelinePages} />
            <Route path="/settings/*?" component={SettingsPages} />
            <Route component={NotFound} />
          </Switch>
        </Boundary>
        {/* The inbox lists the same calls. */}
        {path !== "/inbox" && <GuardrailOverlay />}
      </main>
      {isJumping && <CommandMenu workspaces={workspaces} onClose={() => setJumping(false)} />}
    </div>
  );
}

function ConnectionNotice() {
  const isLost = useStore(lostStreams) > 0;
  return (
    <div role="status">
      {isLost && (
        <p className="banner row" data-tone="warn">
          <WifiOff />
          {t("shell.reconnecting")}
        </p>
      )}
    </div>
  );
}
