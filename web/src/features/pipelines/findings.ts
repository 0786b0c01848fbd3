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
