/** The pages of Settings, for its own navigation and for the command menu. */

import { Activity, Bot, Brain, FolderGit2, Gauge, KeyRound, Shield, Users } from "lucide-react";

export const SETTINGS_GROUPS = [
  {
    name: "workspace",
    pages: [
      { name: "agents", icon: Bot },
      { name: "memory", icon: Brain },
      { name: "access", icon: KeyRound },
      { name: "repositories", icon: FolderGit2 },
      { name: "guardrails", icon: Shield },
      { name: "limits", icon: Gauge },
      { name: "members", icon: Users },
    ],
  },
  { name: "server", pages: [{ name: "diagnostics", icon: Activity }] },
] as const;
