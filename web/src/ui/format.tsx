/** Numbers and times. Digits are Western in both languages, as they are in Pakistan. */

import i18next, { t } from "i18next";
import { serverNow } from "@/api/client";
import { Store, useStore } from "@/api/store";

const MINUTE_MS = 60_000;
const UNITS = [
  ["day", 24 * 60 * MINUTE_MS],
  ["hour", 60 * MINUTE_MS],
  ["minute", MINUTE_MS],
] as const;

const counts = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact" });
const cents = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const fractions = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumSignificantDigits: 2 });
const partsOfCents = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumFractionDigits: 4 });
const prices = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumFractionDigits: 10 });

export const formatCount = (count: number) => counts.format(count);
export const formatCompact = (count: number) => compact.format(count);
export const formatPercent = (share: number) => `${Math.round(share * 100)}%`;
export const formatDollars = (usd: number) => (usd > 0 && usd < 0.01 ? fractions : cents).format(usd);

const SIZE_UNITS = ["B", "KiB", "MiB"];

export function formatSize(bytes: number) {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), SIZE_UNITS.length - 1);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${SIZE_UNITS[power]}`;
}

/** Keeps a name from reordering the sentence around it, where there is no markup to do so. */
export const isolate = (text: string) => `\u2068${text}\u2069`;

/** A cost that nobody knows is never shown as zero. */
export function Cost({ usd }: { usd: number | null | undefined }) {
  return usd == null ? t("common.unknown") : <span className="figure">{formatDollars(usd)}</span>;
}

/** For the costs of a plan and its steps, which would not add up if each were rounded to a cent. */
export function ExactCost({ usd }: { usd: number | null | undefined }) {
  return usd == null || usd < 0.01 ? <Cost usd={usd} /> : <span className="figure">{partsOfCents.format(usd)}</span>;
}

/** A price is shown as it was entered. */
export function Price({ usd }: { usd: number }) {
  return <span className="figure">{prices.format(usd)}</span>;
}

const minutes = new Store(0);
setInterval(() => minutes.set(minutes.get() + 1), MINUTE_MS);

export function Time({ at }: { at: string }) {
  useStore(minutes);
  const date = new Date(at);
  const ahead = date.getTime() - serverNow();
  const unit = UNITS.find(([, ms]) => Math.abs(ahead) >= ms);
  return (
    <time dateTime={at} title={date.toLocaleString(i18next.language)}>
      {unit ? t("common.when", { amount: Math.round(ahead / unit[1]), range: unit[0] }) : t("common.justNow")}
    </time>
  );
}

/** For a narrow column: the time of day if it is today, and otherwise the day. */
export function ShortDate({ at }: { at: string }) {
  useStore(minutes);
  const [date, now] = [new Date(at), new Date(serverNow())];
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  const parts: Intl.DateTimeFormatOptions =
    date.toDateString() === now.toDateString()
      ? { hour: "2-digit", minute: "2-digit", hourCycle: "h23" }
      : { day: year ? undefined : "numeric", month: "short", year };
  return (
    <time dateTime={at} title={date.toLocaleString(i18next.language)}>
      {date.toLocaleString(i18next.language, { ...parts, numberingSystem: "latn" })}
    </time>
  );
}

/** A time to come, for which "in 1 day" would be too rough. It is in the browser's time zone, which it names. */
export function Moment({ at }: { at: string }) {
  const text = new Date(at).toLocaleString(i18next.language, {
    weekday: "short",
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
    hourCycle: "h23",
    timeZoneName: "short",
    numberingSystem: "latn",
  });
  return <time dateTime={at}>{text}</time>;
}
