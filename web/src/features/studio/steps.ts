/** A plan's nodes with all that is shown about them, for the graph, the list and the inspector alike. */

import { type Delay, delayedBy, type Log } from "@/api/log";
import type { Estimate, Plan, PlanNode, Schemas } from "@/api/types";
import { type State, stateOfNode } from "@/ui/Status";

export interface Step {
  /** Its key, unless a draft has that key twice. */
  id: string;
  index: number;
  node: PlanNode;
  /** The node's, with each kind of wait told apart, and a stop from a failure. */
  state: State;
  dependsOn: string[];
  violations: Schemas["Violation"][];
  estimate?: Estimate["nodes"][number];
  /** Its place on the critical path, or -1. */
  critical: number;
}

/** The key of a step, and what holds it up. */
export type StepDelay = [key: string, cause: Delay["cause"]];

export const delaysOf = (planId: string, log: Log) =>
  [...log.runs.values()].flatMap(({ brief, delay }): StepDelay[] =>
    delay && brief && "key" in brief && brief.plan_id === planId && brief.key ? [[brief.key, delay.cause]] : [],
  );

export function stepsOf(plan: Plan, estimate: Estimate | undefined, delays: StepDelay[]): Step[] {
  const causes = new Map(delays);
  const estimates = new Map(estimate?.nodes.map((it) => [it.key, it]));
  const seen = new Set<string>();
  return plan.nodes.map((node, index) => {
    const id = seen.has(node.key) || !node.key ? `${node.key}#${index}` : node.key;
    seen.add(node.key);
    const cause = causes.get(node.key);
    return {
      id,
      index,
      node,
      state: node.state === "waiting" && cause ? delayedBy(cause) : stateOfNode(node),
      dependsOn: [...new Set(node.dependsOn)],
      violations: plan.violations.filter((it) => it.keys.includes(node.key)),
      estimate: estimates.get(node.key),
      critical: estimate?.critical_path.indexOf(node.key) ?? -1,
    };
  });
}
