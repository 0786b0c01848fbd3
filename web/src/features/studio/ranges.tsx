/** An estimate is always a range, since one number would claim more than is known. */

import i18next, { t } from "i18next";
import type { Estimate, Schemas } from "@/api/types";
import { formatDollars } from "@/ui/format";
import { Detail } from "@/ui/layout";

type Range = Schemas["Range"];

export function CostRange({ range }: { range?: Range | null }) {
  if (!range) return t("common.unknown");
  return <span className="figure">{`${formatDollars(range.low)} – ${formatDollars(range.high)}`}</span>;
}

function formatSeconds({ low, high }: Range) {
  const [unit, size] = high < 120 ? ["second", 1] : ["minute", 60];
  const format = new Intl.NumberFormat(i18next.language, { style: "unit", unit, maximumSignificantDigits: 2 });
  return format.formatRange(low / size, high / size);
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
