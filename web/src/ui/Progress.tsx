/** How far a graph of work has come. Only what is done counts as progress. */

import { t } from "i18next";
import { Meter } from "./Badge";
import { type State, StateIcon, toneOf } from "./Status";

/** The ways in which a step can be settled, or held for a person, without being done. */
const NOT_DONE = ["in_review", "failed", "stopped", "blocked", "skipped", "cancelled"] as const;

export const countOf = (states: State[], state: State) => states.filter((it) => it === state).length;

export function DoneMeter({ states, status }: { states: State[]; status: State }) {
  return <Meter label={t("plan.progress")} share={countOf(states, "done") / states.length} tone={toneOf(status)} />;
}

/** How many are done, and then how many have come to each other end. */
export function Tally({ states }: { states: State[] }) {
  return (
    <p className="tally small">
      <span>{t("tally.done", { done: countOf(states, "done"), total: states.length })}</span>
      {NOT_DONE.filter((state) => states.includes(state)).map((state) => (
        <span key={state} className="row">
          <StateIcon state={state} />
          {t(`tally.${state}`, { amount: countOf(states, state) })}
        </span>
      ))}
    </p>
  );
}
