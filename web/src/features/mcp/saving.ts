import { useChange } from "@/api/change";
import { ApiError, write } from "@/api/client";
import { readAll } from "@/api/hooks";
import { useWorkspace } from "@/api/session";
import type { Body } from "@/api/types";
import { type Decisions, marksOf, settingsOf } from "./marks";

type Settings = Omit<Body<"mcp_server.save">, "tools" | "reviewed">;

interface Edit {
  /** Only the name and what the admin has changed. */
  settings: Partial<Settings> & { name: string };
  decisions?: Decisions;
}

/** A save replaces all of a server, so an edit is made on the server as it is now, and keeps another admin's work. */
export function useServerEdit() {
  const workspaceId = useWorkspace().id;
  return useChange("mcp_server.save", {
    async mutationFn({ settings, decisions }: Edit) {
      const { name } = settings;
      const [servers, tools] = await Promise.all([
        readAll(workspaceId, "mcp_server.list", {}),
        readAll(workspaceId, "mcp_server.tools", { name }),
      ]);
      const server = servers.find((it) => it.name === name);
      if (!server) throw new ApiError(404, "not_found");
      try {
        return await write(workspaceId, "mcp_server.save", {
          ...settingsOf(server),
          ...settings,
          ...marksOf(tools, decisions),
        });
      } catch (error) {
        // A tool has changed again, and the admin must be shown what it says now.
        const isStale = error instanceof ApiError && error.code === "stale_revision";
        if (isStale) await write(workspaceId, "mcp_server.refresh", { name });
        throw error;
      }
    },
  });
}
