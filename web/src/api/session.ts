/** Who is signed in, and in which workspace they are. */

import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { readWaysIn } from "./client";
import type { Person, Workspace } from "./types";

export const PersonContext = createContext<Person | null>(null);
export const WorkspaceContext = createContext<Workspace>({ id: "", name: "", role: "viewer" });

export const useWorkspace = () => use(WorkspaceContext);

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
