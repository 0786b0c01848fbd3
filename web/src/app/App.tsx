/** The root: who is signed in, and which workspace the address names. */

import { CSPProvider } from "@base-ui/react/csp-provider";
import { DirectionProvider } from "@base-ui/react/direction-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import i18next from "i18next";
import { Redirect, Route, Switch, useLocation } from "wouter";
import { cache } from "@/api/cache";
import { hasStatus } from "@/api/client";
import { useList } from "@/api/hooks";
import { forgetAllRead, PersonContext, useCan, useSignedIn, WorkspaceContext } from "@/api/session";
import { useStore } from "@/api/store";
import type { Workspace } from "@/api/types";
import { NewWorkspace } from "@/features/entry/NewWorkspace";
import { NoWorkspace } from "@/features/entry/NoWorkspace";
import { SignIn } from "@/features/entry/SignIn";
import { workspacePath } from "@/ui/address";
import { language } from "@/ui/preferences";
import { Loaded } from "@/ui/states";
import { Boundary, NotFound } from "./Boundary";
import { LAST_WORKSPACE, Shell } from "./Shell";
import "./app.css";

export function App() {
  // Drawing everything afresh for a new language lets components call `t` with no hook.
  const key = useStore(language);
  return (
    <QueryClientProvider client={cache}>
      <CSPProvider disableStyleElements>
        <DirectionProvider key={key} direction={i18next.dir()}>
          <Boundary>
            <Gate />
          </Boundary>
        </DirectionProvider>
      </CSPProvider>
    </QueryClientProvider>
  );
}

function Gate() {
  const [path, navigate] = useLocation();
  const person = useSignedIn();

  const enter = async () => {
    await cache.cancelQueries();
    forgetAllRead();
    await person.refetch();
    if (path === "/sign-in") navigate("/", { replace: true });
  };

  // A token without the `read` scope can sign in, and then see nothing.
  const refusal = hasStatus(person.error, 403) ? person.error : null;
  if (path === "/sign-in" || refusal || hasStatus(person.error, 401)) {
    return <SignIn hasSession={person.isSuccess} refusal={refusal} onSignedIn={enter} />;
  }
  return (
    <Loaded query={person}>
      {(person) => (
        <PersonContext key={person.user_id} value={person}>
          <Workspaces />
        </PersonContext>
      )}
    </Loaded>
  );
}

function Workspaces() {
  const canCreate = useCan().runServer;
  return (
    <Loaded query={useList("workspace.list", {})} empty={!canCreate && <NoWorkspace />}>
      {(workspaces) => (
        <Switch>
          <Route path="/">
            <Redirect replace href={startingPath(workspaces)} />
          </Route>
          <Route path="/new-workspace" component={NewWorkspace} />
          <Route path="/workspaces/:id" nest>
            {({ id }) => <Entered workspace={workspaces.find((it) => it.id === id)} workspaces={workspaces} />}
          </Route>
          <Route component={NotFound} />
        </Switch>
      )}
    </Loaded>
  );
}

function startingPath(workspaces: Workspace[]) {
  const workspace = workspaces.find((it) => it.id === localStorage.getItem(LAST_WORKSPACE)) ?? workspaces[0];
  return workspace ? workspacePath(workspace.id) : "/new-workspace";
}

function Entered({ workspace, workspaces }: { workspace?: Workspace; workspaces: Workspace[] }) {
  if (!workspace) return <NotFound />;
  return (
    <WorkspaceContext key={workspace.id} value={workspace}>
      <Shell workspaces={workspaces} />
    </WorkspaceContext>
  );
}
