/** What the workspace has spent: this month against its budget, and any month by person, agent or model. */

import i18next, { t } from "i18next";
import { Coins } from "lucide-react";
import { serverNow } from "@/api/client";
import { LIVE_COST_MS, useRead } from "@/api/hooks";
import type { Schemas } from "@/api/types";
import { useParam, useWordParam } from "@/ui/address";
import { Meter } from "@/ui/Badge";
import { AssumedNote, Reserved } from "@/ui/costs";
import { optionsOf, Select } from "@/ui/fields";
import { Cost, formatCount } from "@/ui/format";
import { Section } from "@/ui/layout";
import { Segments } from "@/ui/Segments";
import { Empty, Loaded } from "@/ui/states";
import { LongTable } from "./LongTable";

const BREAKDOWNS = ["person", "agent", "model"] as const;
const FIGURES = ["cost", "assumed", "calls", "unpriced"] as const;
const MONTHS_OFFERED = 24;

export function SpentThisMonth() {
  return (
    <Loaded query={useRead("workspace.spending", {}, { refetchInterval: LIVE_COST_MS })}>
      {({ cost_usd, reserved_usd, assumed_usd, unpriced_calls, max_monthly_cost_usd: budget }) => (
        <div className="card padded stack tight" role="group" aria-label={t("limits.spent")}>
          <p className="caption">{t("limits.spent")}</p>
          <p className="spent">
            <Cost usd={cost_usd} />
            {budget != null && (
              <span className="muted">
                {" "}
                / <Cost usd={budget} />
              </span>
            )}
          </p>
          <p className="dotted">
            <Reserved usd={reserved_usd} />
            <span>{t("cost.reservedHint")}</span>
          </p>
          <AssumedNote usd={assumed_usd} />
          {unpriced_calls > 0 && <p className="muted">{t("limits.unpriced", { count: unpriced_calls })}</p>}
          {budget != null && (
            <Meter label={t("limits.spent")} share={cost_usd / budget} tone={cost_usd < budget ? "accent" : "bad"} />
          )}
        </div>
      )}
    </Loaded>
  );
}

export function SpendingBreakdown() {
  const [by, setBy] = useWordParam("by", BREAKDOWNS);
  const [wanted, setMonth] = useParam("month");
  const months = recentMonths();
  // It is undefined for the present month, which the server then chooses.
  const past = months.slice(1).find((it) => it.value === wanted)?.value;
  const query = useRead("workspace.spending", { by, month: past }, past ? {} : { refetchInterval: LIVE_COST_MS });
  return (
    <Section title={t("spending.title")} hint={t("spending.hint")}>
      <div className="row wrap">
        <Segments
          label={t("spending.breakdown")}
          value={by}
          options={optionsOf(BREAKDOWNS, (it) => t(`spending.by.${it}`))}
          onChange={setBy}
        />
        <Select
          aria-label={t("spending.month")}
          options={months}
          value={past ?? months[0]?.value}
          onChange={(event) => setMonth(event.target.value)}
        />
        <span className="grow" />
        {query.data && (
          <p>
            <span className="muted">{t("spending.total")}</span> <Cost usd={query.data.cost_usd} />
          </p>
        )}
      </div>
      <Loaded query={query}>{({ lines }) => <Lines key={by} by={by} lines={lines} />}</Loaded>
    </Section>
  );
}

function Lines({ by, lines }: { by: Schemas["Breakdown"]; lines: Schemas["SpendingLine"][] }) {
  if (lines.length === 0) return <Empty icon={Coins} title={t("spending.empty")} />;
  return (
    <LongTable
      label={t("spending.title")}
      searchLabel={t("spending.search")}
      columns={[t(`spending.by.${by}`), ...FIGURES.map((it) => t(`spending.${it}`))]}
      items={lines}
      textOf={nameOf}
    >
      {(line) => (
        <tr key={line.id ?? ""}>
          <th scope="row">
            <bdi>{nameOf(line)}</bdi>
          </th>
          <td>
            <Cost usd={line.cost_usd === 0 && line.unpriced_calls > 0 ? null : line.cost_usd} />
          </td>
          <td>
            <Cost usd={line.assumed_usd} />
          </td>
          <td>{formatCount(line.calls)}</td>
          <td>{formatCount(line.unpriced_calls)}</td>
        </tr>
      )}
    </LongTable>
  );
}

/** An agent that has been deleted has only its id. */
const nameOf = ({ id, name }: Schemas["SpendingLine"]) => name ?? id ?? t("spending.unattributed");

/** The present month first. They are listed because Firefox and Safari have no field for a month. */
function recentMonths() {
  const now = new Date(serverNow());
  const format = new Intl.DateTimeFormat(i18next.language, { year: "numeric", month: "long", timeZone: "UTC" });
  return Array.from({ length: MONTHS_OFFERED }, (_, back) => {
    const start = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - back));
    return { value: start.toISOString().slice(0, "2027-01".length), label: format.format(start) };
  });
}
