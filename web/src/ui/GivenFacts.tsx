/** The facts of memory that a run or a plan was given unasked. They are read only once their line is opened. */

import { t } from "i18next";
import { Brain } from "lucide-react";
import type { ReactNode } from "react";
import { useFacts } from "@/api/memory";
import { FactView } from "./FactView";
import { Fold } from "./Fold";
import { Loaded } from "./states";

/** Its children say who was given them, where that is not plain from what surrounds it. */
export function GivenFacts({ ids, children }: { ids: string[]; children?: ReactNode }) {
  if (ids.length === 0) return null;
  const count = ids.length;
  const summary = children ? (
    <>
      {children} <span className="given-count">{t("memory.factCount", { count })}</span>
    </>
  ) : (
    <>
      <Brain /> {t("given.toRun", { count })}
    </>
  );
  return (
    <Fold summary={summary}>
      <FactList ids={ids} />
    </Fold>
  );
}

function FactList({ ids }: { ids: string[] }) {
  return (
    <Loaded query={useFacts(ids)}>
      {(facts) => (
        <>
          <ul className="card rows" aria-label={t("given.title")}>
            {ids.map((id) => {
              const fact = facts.find((it) => it.id === id);
              return (
                <li key={id}>{fact ? <FactView fact={fact} /> : <p className="muted">{t("given.deleted")}</p>}</li>
              );
            })}
          </ul>
          <p className="muted small">{t("given.asTheyAreNow")}</p>
        </>
      )}
    </Loaded>
  );
}
