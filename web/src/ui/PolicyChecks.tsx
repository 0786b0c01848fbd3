/** The checks of policies that a plan calls for, which its approver has to see. */

import { t } from "i18next";
import type { Plan } from "@/api/types";
import { Detail, Section } from "./layout";
import { PolicyTerms } from "./PolicyTerms";

/** The server names no more steps than this for one check. */
const STEPS_NAMED = 20;

export function PolicyChecks({ plan }: { plan: Plan }) {
  if (!plan.policy_checks?.length) return null;
  return (
    <Section title={t("policy.checks")} hint={t("policy.checksHint")}>
      <PolicyCheckList plan={plan} />
    </Section>
  );
}

export function PolicyCheckList({ plan }: { plan: Plan }) {
  return (
    <ul className="card rows">
      {plan.policy_checks?.map(({ policy_id, command, keys, ...terms }) => (
        <li key={policy_id}>
          <PolicyTerms terms={{ ...terms, check: command }}>
            <Detail term={t(keys.length < STEPS_NAMED ? "policy.steps" : "policy.firstSteps")}>
              <code>{keys.join(", ")}</code>
            </Detail>
          </PolicyTerms>
        </li>
      ))}
    </ul>
  );
}

/** Part of an approval's subject, so that its button settles again when a check comes, goes or changes. */
export const checksSubject = (plan?: Plan) => JSON.stringify(plan?.policy_checks ?? []);
