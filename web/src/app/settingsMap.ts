/** The pages of Settings, for its own navigation and for the command menu. */

import {
  Activity,
  Bell,
  Bot,
  Brain,
  CirclePause,
  FolderGit2,
  Gauge,
  KeyRound,
  LockKeyhole,
  Network,
  Plug,
  ScrollText,
  Server,
  Shield,
  Tag,
  Users,
  Zap,
} from "lucide-react";
import { useCan } from "@/api/session";

const GROUPS = [
  {
    name: "workspace",
    pages: [
      { name: "agents", icon: Bot },
      { name: "teams", icon: Network },
      { name: "memory", icon: Brain },
      { name: "access", icon: KeyRound },
      { name: "repositories", icon: FolderGit2 },
      { name: "mcp", icon: Plug },
      { name: "triggers", icon: Zap },
      { name: "notifications", icon: Bell },
      { name: "secrets", icon: LockKeyhole },
      { name: "guardrails", icon: Shield },
      { name: "limits", icon: Gauge },
      { name: "operations", icon: CirclePause },
      { name: "members", icon: Users },
      { name: "audit", icon: ScrollText },
      { name: "general", icon: Tag },
    ],
  },
  {
    name: "server",
    pages: [
      { name: "fleet", icon: Server },
      { name: "diagnostics", icon: Activity },
    ],
  },
] as const;

/** Everyone may read the other pages, except that of the fleet. */
const FOR_ADMINS = ["mcp", "notifications", "secrets", "audit", "general"];

export function useSettingsGroups() {
  const can = useCan();
  const isOffered = (page: string) => (page === "fleet" ? can.runServer : can.configure || !FOR_ADMINS.includes(page));
  return GROUPS.map(({ name, pages }) => ({
    name,
    pages: [...pages].filter((it) => isOffered(it.name)),
  }));
}
