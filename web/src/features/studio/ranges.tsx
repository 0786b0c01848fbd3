/** An estimate is a range, or is marked as rough, since a plain number would claim more than is known. */

import i18next, { t } from "i18next";
import type { Estimate, Schemas } from "@/api/types";
import { formatDollars } from "@/ui/format";
import { Detail } from "@/ui/layout";

type Range = Schemas["Range"];

export function CostRange({ range }: { range?: Range | null }) {
  if (!range) return t("common.unknown");
  const [low, high] = [range.low, range.high].map(formatDollars);
  return <span className="figure">{low === high ? `~${low}` : `${low} – ${high}`}</span>;
}

function formatSeconds({ low, high }: Range) {
  const [unit, size] = high < 120 ? ["second", 1] : ["minute", 60];
  const format = new Intl.NumberFormat(i18next.language, { style: "unit", unit, maximumSignificantDigits: 2 });
  return format.formatRange(Math.ceil(low) / size, Math.ceil(high) / size);
}

export function EstimateDetails({ of }: { of: Pick<Estimate, "cost_usd" | "seconds"> }) {
  return (
    <>
      <Detail term={t("studio.estimatedCost")}>
        <CostRange range={of.cost_usd} />
      </Detail>
      <Detail term={t("studio.estimatedTime")}>{formatSeconds(of.seconds)}</Detail>
    </>
  );
}
