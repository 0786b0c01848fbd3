/** What an edit of a plan starts from. Its result is sent as the next revision. */

import type { Plan, Schemas } from "@/api/types";

export type Node = Schemas["Node"] & { dependsOn: string[] };

export const isOpen = ({ status }: Plan) => status === "draft" || status === "proposed" || status === "rejected";

/** The nodes as they were written, without what running adds to them, which a revision would refuse. */
export const nodesOf = (plan: Plan): Node[] =>
  plan.nodes.map(({ key, title, description, dependsOn = [], repo, paths, check, checkNetwork }) => ({
    key,
    title,
    description,
    dependsOn,
    repo,
    paths,
    check,
    checkNetwork,
  }));
