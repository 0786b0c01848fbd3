/** What is shown beside a real cost. */

import { t } from "i18next";
import { Cost, formatDollars, isolate } from "./format";

export function Reserved({ usd }: { usd: number }) {
  return (
    <span title={t("cost.reservedHint")}>
      {t("cost.reserved")} <Cost usd={usd} />
    </span>
  );
}

/** Explains the part of a cost that no provider has confirmed, if there is one. */
export function AssumedNote({ usd }: { usd: number }) {
  if (usd <= 0) return null;
  return <p className="muted small">{t("cost.assumed", { amount: isolate(formatDollars(usd)) })}</p>;
}
