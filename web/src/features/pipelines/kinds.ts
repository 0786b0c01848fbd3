/** The types of node. `name` is where a type's strings are, and the key that a new node of it is given. */

import { Bot, ListChecks, type LucideIcon, MessageSquarePlus, Network } from "lucide-react";
import type { Schemas } from "@/api/types";

export type NodeType = Schemas["NodeType"];

export const KINDS = {
  "messaging.createSpace": { name: "space", icon: MessageSquarePlus },
  promptAgent: { name: "agent", icon: Bot },
  "team.dispatch": { name: "team", icon: Network },
  "meeting.addDecisions": { name: "decisions", icon: ListChecks },
} as const satisfies Record<NodeType, { name: string; icon: LucideIcon }>;

export const NODE_TYPES = Object.keys(KINDS) as NodeType[];
