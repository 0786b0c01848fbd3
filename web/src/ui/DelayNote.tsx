import { t } from "i18next";
import type { Delay, Run } from "@/api/log";
import { Fold } from "./Fold";
import { Time } from "./format";
import { Remark } from "./Remark";
import { Callout } from "./states";

/** Why a run waits for its git host, its model or memory. It folds to one line once the wait is over. */
export function DelayNote({ run, delay }: { run: Run; delay: Delay }) {
  if (delay !== run.delay) {
    return (
      <Fold summary={t(`delay.${delay.cause}.over`)}>
        <Remark className="muted" text={delay.reason} />
      </Fold>
    );
  }
  return (
    <Callout>
      <strong>{t(`delay.${delay.cause}.${run.status === "running" ? "trying" : "waiting"}`)}</strong>
      <Remark text={delay.reason} />
      <p className="small">
        {t("delay.hint")} {t("delay.began")} <Time at={delay.since} />
      </p>
    </Callout>
  );
}
