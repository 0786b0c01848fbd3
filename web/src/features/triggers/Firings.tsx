/** The times that a trigger has been set off, with what came of each. */

import { t } from "i18next";
import { Link } from "wouter";
import type { Schemas } from "@/api/types";
import { pipelineRunPath, spacePath } from "@/ui/address";
import { Time } from "@/ui/format";
import { Section } from "@/ui/layout";
import { OutsideLink } from "@/ui/OutsideLink";
import { PrincipalName } from "@/ui/PrincipalName";
import { Remark } from "@/ui/Remark";
import { ShowMore } from "@/ui/ShowMore";
import { Callout, Loaded } from "@/ui/states";
import { useFirings } from "./live";

export function Firings({ triggerId }: { triggerId: string }) {
  const firings = useFirings(triggerId);
  return (
    <Section title={t("firings.title")} hint={t("firings.hint")}>
      <Loaded query={firings} empty={<p className="muted">{t("firings.empty")}</p>}>
        {(firings) => (
          <ul className="card rows">
            {firings.map((firing) => (
              <Firing key={firing.id} firing={firing} />
            ))}
          </ul>
        )}
      </Loaded>
      <ShowMore pages={firings} />
    </Section>
  );
}

function Firing({ firing }: { firing: Schemas["Firing"] }) {
  const { title, url, by, at, space_id, pipeline_run_id, refusal, comment_problem } = firing;
  return (
    <li className="stack tight">
      <div className="row">
        <div className="grow">
          <OutsideLink url={url}>
            <bdi dir="auto">{title}</bdi>
          </OutsideLink>
          <p className="dotted">
            <PrincipalName principal={by} />
            <Time at={at} />
          </p>
        </div>
        {space_id && (
          <Link className="button" href={spacePath(space_id)}>
            {t("firings.openConversation")}
          </Link>
        )}
        {pipeline_run_id && (
          <Link className="button" href={pipelineRunPath(pipeline_run_id)}>
            {t("firings.openRun")}
          </Link>
        )}
      </div>
      {refusal && (
        <Callout tone="bad">
          <strong>{t("firings.refused")}</strong>
          <Remark text={refusal} />
        </Callout>
      )}
      {comment_problem && (
        <Callout tone="warn">
          <strong>{t("firings.commentProblem")}</strong>
          <Remark text={comment_problem} />
        </Callout>
      )}
    </li>
  );
}
