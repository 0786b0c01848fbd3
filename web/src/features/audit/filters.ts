/** The audit log's filters, as the query string holds them and as the API takes them. */

import type { Body } from "@/api/types";

export const FILTERS = ["person", "operation", "about", "from", "to"] as const;

/** `from` and `to` are days in the browser's time zone, and both are included. */
export type Filters = Partial<Record<(typeof FILTERS)[number], string>>;

export const filtersOf = (params: URLSearchParams): Filters =>
  Object.fromEntries(FILTERS.map((name) => [name, params.get(name) || undefined]));

export const queryOf = ({ person, operation, about, from, to }: Filters): Body<"audit.list"> => ({
  user_id: person,
  operation,
  about,
  since: from && startOf(from, 0),
  until: to && startOf(to, 1),
});

/** What is no day is passed on for the server to refuse, since leaving it out would show more than was asked for. */
function startOf(day: string, daysLater: number) {
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + daysLater);
  return Number.isNaN(time.getTime()) ? day : time.toISOString();
}
