/** The workspace's work at a glance: what waits for a person, what is stuck, what runs, and the open pull requests. */

import { t } from "i18next";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { useList, usePages, useRead } from "@/api/hooks";
import { useWaiting } from "@/api/inbox";
import { usePerson } from "@/api/session";
import type { Approval } from "@/api/types";
import { optionsOf } from "@/ui/fields";
import { Cost } from "@/ui/format";
import { Section } from "@/ui/layout";
import { Segments } from "@/ui/Segments";
import { ShowMore } from "@/ui/ShowMore";
import { Failed, together } from "@/ui/states";
import { PlanLine, PullRequestLine, RunLine } from "./lines";
import { sortWork } from "./work";
import "./overview.css";

const WHOSE = ["everyone", "mine"] as const;
const CHOSEN = "overview";

const MAX_WAITING = 3;
const PAGE = 20;
const FAILED_PAGE = 5;
/** No event tells of a change in why a run waits, or in what the calls under way have cost. */
const LIVE = { refetchInterval: 10_000, staleTime: 0 };

export function Overview({ drawRequest }: { drawRequest: (request: Approval) => ReactNode }) {
  const userId = usePerson().user_id;
  const [whose, setWhose] = useState(() => WHOSE.find((it) => it === localStorage.getItem(CHOSEN)) ?? WHOSE[0]);
  const choose = (next: typeof whose) => {
    localStorage.setItem(CHOSEN, next);
    setWhose(next);
  };
  const created_by = whose === "mine" ? userId : undefined;

  return (
    <>
      <div className="row wrap">
        <Segments
          label={t("overview.whose")}
          value={whose}
          options={optionsOf(WHOSE, (it) => t(`overview.${it}`))}
          onChange={choose}
        />
        <span className="grow" />
        <MonthsCost userId={created_by} />
      </div>
      <Waiting userId={created_by} drawRequest={drawRequest} />
      <Work userId={created_by} />
    </>
  );
}

function MonthsCost({ userId }: { userId?: string }) {
  const spending = useRead("workspace.spending", { by: userId ? "person" : undefined }).data;
  if (!spending) return null;
  const share = userId ? spending.lines.find((it) => it.id === userId) : spending;
  const isUnknown = !!share?.unpriced_calls && !share.cost_usd;
  return (
    <Link className="small" href="/settings/limits">
      {t("overview.thisMonth")} <Cost usd={isUnknown ? null : (share?.cost_usd ?? 0)} />
    </Link>
  );
}

function Waiting({ userId, drawRequest }: { userId?: string; drawRequest: (request: Approval) => ReactNode }) {
  const ownSpaces = useList("space.list", { created_by: userId, status: "waiting" }, { enabled: !!userId }).data ?? [];
  const isMine = (request: Approval) =>
    !userId || request.authors.includes(userId) || ownSpaces.some((it) => it.id === request.space_id);
  // Blocked calls are in the overlay, which is over this page too.
  const requests = useWaiting().data?.filter((it) => it.kind !== "tool_call" && isMine(it)) ?? [];
  if (requests.length === 0) return null;
  const more = requests.length - MAX_WAITING;
  const toInbox = (
    <Link href="/inbox">{more > 0 ? t("overview.moreInInbox", { amount: more }) : t("home.seeAll")}</Link>
  );
  return (
    <Section title={t("home.waiting")} action={toInbox}>
      {requests.slice(0, MAX_WAITING).map(drawRequest)}
    </Section>
  );
}

function Work({ userId: created_by }: { userId?: string }) {
  const runs = usePages("run.active", { created_by, limit: 10 * PAGE }, LIVE);
  const plans = usePages(
    "plan.list",
    { created_by, status: ["running", "paused"], sort: "updated", limit: PAGE },
    LIVE,
  );
  const failed = usePages("plan.list", { created_by, status: "failed", sort: "updated", limit: FAILED_PAGE });
  const pulls = usePages("pull_request.list", { created_by, limit: PAGE });
  const { data, error, refetch } = together(runs, plans, failed, pulls);
  if (!data) return error && <Failed error={error} onRetry={refetch} />;

  const { stuck, running } = sortWork(data[0], [...data[1], ...data[2]]);
  const draw = (it: (typeof stuck)[number]) =>
    it.plan ? (
      <PlanLine key={it.plan.id} plan={it.plan} waiting={it.waiting} />
    ) : (
      <RunLine key={it.run.id} run={it.run} />
    );
  return (
    <>
      <Lines title={t("overview.stuck")} more={<ShowMore pages={failed} />}>
        {stuck.map(draw)}
      </Lines>
      <Lines title={t("overview.running")} more={<ShowMore pages={plans.hasNextPage ? plans : runs} />}>
        {running.map(draw)}
      </Lines>
      <Lines title={t("overview.pullRequests")} more={<ShowMore pages={pulls} />}>
        {data[3].map((it) => (
          <PullRequestLine key={it.id} pull={it} />
        ))}
      </Lines>
      {stuck.length + running.length + data[3].length === 0 && <p className="muted">{t("overview.quiet")}</p>}
    </>
  );
}

function Lines({ title, more, children }: { title: string; more: ReactNode; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="card rows">{children}</ul>
      {more}
    </Section>
  );
}
