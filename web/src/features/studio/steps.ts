/** A plan's nodes with all that is shown about them, for the graph, the list and the inspector alike. */

import type { Estimate, Plan, PlanNode, Schemas } from "@/api/types";

export interface Step {
  /** Its key, unless a draft has that key twice. */
  id: string;
  index: number;
  node: PlanNode;
  dependsOn: string[];
  violations: Schemas["Violation"][];
  estimate?: Estimate["nodes"][number];
  /** Its place on the critical path, or -1. */
  critical: number;
}

export function stepsOf(plan: Plan, estimate?: Estimate): Step[] {
  const estimates = new Map(estimate?.nodes.map((it) => [it.key, it]));
  const seen = new Set<string>();
  return plan.nodes.map((node, index) => {
    const id = seen.has(node.key) || !node.key ? `${node.key}#${index}` : node.key;
    seen.add(node.key);
    return {
      id,
      index,
      node,
      dependsOn: [...new Set(node.dependsOn)],
      violations: plan.violations.filter((it) => it.keys.includes(node.key)),
      estimate: estimates.get(node.key),
      critical: estimate?.critical_path.indexOf(node.key) ?? -1,
    };
  });
}
