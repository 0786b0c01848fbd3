import { useList } from "@/api/hooks";

/** A run may find that a tool has changed, and no event tells of that. */
const LIVE = { refetchInterval: 10_000, staleTime: 0 };

export const useServers = () => useList("mcp_server.list", {}, LIVE);
export const useTools = (name: string) => useList("mcp_server.tools", { name }, LIVE);
