import type { Schemas } from "@/api/types";

/** The violations of the save that was last refused, and the warnings about the version that is stored. */
export interface Findings {
  violations: Schemas["Violation"][];
  warnings: Schemas["Warning"][];
}

export const findingsAbout = (key: string, { violations, warnings }: Findings): Findings => ({
  violations: violations.filter((it) => it.keys.includes(key)),
  warnings: warnings.filter((it) => it.keys.includes(key)),
});

type Node = Schemas["PipelineNode"];

/** The violations of a refused save that no edit since can have mended. The next save checks everything again. */
export function stillStanding(violations: Schemas["Violation"][], refused: Node[], edited: Node[]) {
  const partsOf = (nodes: Node[], key: string): Record<string, unknown> | undefined => {
    const node = nodes.find((it) => it.key === key);
    return node && { ...node.config, dependsOn: node.dependsOn };
  };
  const isUntouched = (key: string, message: string) => {
    const [before, after] = [partsOf(refused, key), partsOf(edited, key)];
    if (!before || !after) return before === after;
    // A message that names a field is about that field alone.
    const fields = Object.keys({ ...before, ...after });
    const named = fields.filter((name) => message.includes(`\`${name}\``));
    return (named.length > 0 ? named : fields).every(
      (name) => JSON.stringify(before[name]) === JSON.stringify(after[name]),
    );
  };
  return violations.filter(({ keys, message }) =>
    keys.length > 0 ? keys.every((key) => isUntouched(key, message)) : refused.length === edited.length,
  );
}
