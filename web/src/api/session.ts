/** Who is signed in, and in which workspace they are. */

import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { cache } from "./cache";
import { read, readWaysIn } from "./client";
import { claimTab } from "./tabStorage";
import type { Person, Workspace } from "./types";

export const PersonContext = createContext<Person | null>(null);
export const WorkspaceContext = createContext<Workspace>({ id: "", name: "", role: "viewer" });

export const useWorkspace = () => use(WorkspaceContext);

/** Who is signed in. All tabs share the session, so that may be someone else when this one is next used. */
export const useSignedIn = () =>
  useQuery({
    queryKey: ["person.get"],
    async queryFn({ signal }) {
      const person = await read("", "person.get", {}, signal);
      if (claimTab(person.user_id)) forgetAllRead();
      return person;
    },
    // Asking again while signed out would take away the form in which a token is being typed.
    refetchOnWindowFocus: ({ state }) => state.status === "success" && "always",
  });

/** What was read for one person, or asked for before there was one, must not be shown to the next. */
export const forgetAllRead = () => cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "person.get" });

export function usePerson() {
  const person = use(PersonContext);
  if (!person) throw new Error("nobody is signed in");
  return person;
}

/** Which controls are worth offering. The server decides for itself, whatever is shown. */
export function useCan() {
  const { scopes, server_admin } = usePerson();
  const { role } = useWorkspace();
  return {
    write: role !== "viewer" && scopes.includes("write"),
    decide: role !== "viewer" && scopes.includes("approve"),
    configure: role === "admin" && scopes.includes("admin"),
    makeTokens: scopes.includes("write"),
    runServer: server_admin && scopes.includes("admin"),
  };
}

/** How this server lets people sign in. Anyone may ask. */
export const useWaysIn = () => useQuery({ queryKey: ["session"], queryFn: readWaysIn, staleTime: Infinity });
