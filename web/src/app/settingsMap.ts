/** The pages of Settings, for its own navigation and for the command menu. */

import {
  Activity,
  Bot,
  Brain,
  CirclePause,
  FolderGit2,
  Gauge,
  KeyRound,
  Network,
  ScrollText,
  Shield,
  Users,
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
      { name: "guardrails", icon: Shield },
      { name: "limits", icon: Gauge },
      { name: "operations", icon: CirclePause },
      { name: "members", icon: Users },
      { name: "audit", icon: ScrollText },
    ],
  },
  { name: "server", pages: [{ name: "diagnostics", icon: Activity }] },
] as const;

/** Everyone may read every page but the audit log. */
export function useSettingsGroups() {
  const isAdmin = useCan().configure;
  return GROUPS.map(({ name, pages }) => ({ name, pages: [...pages].filter((it) => isAdmin || it.name !== "audit") }));
}
