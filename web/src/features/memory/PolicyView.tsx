/** One policy, with its check and what has become of it. */

import { t } from "i18next";
import { Clock, Pause, Play } from "lucide-react";
import { useNames } from "@/api/hooks";
import type { Policy, Schemas } from "@/api/types";
import { AuthorName } from "@/ui/AuthorName";
import { Badge } from "@/ui/Badge";
import { isolate, Time } from "@/ui/format";
import { PolicyTerms } from "@/ui/PolicyTerms";
import { usePolicies } from "./stored";

export function PolicyView({ policy, showsDomain }: { policy: Policy; showsDomain?: boolean }) {
  const isRunning = policy.active && policy.check_active;
  return (
    <div className="grow memory-item">
      <PolicyTerms terms={policy} />
      {(policy.check || policy.requests.length > 0) && (
        <div className="row wrap">
          {policy.check && (
            <Badge tone={isRunning ? "good" : "neutral"} icon={isRunning ? Play : Pause}>
              {t(isRunning ? "policy.checkRuns" : policy.check_active ? "policy.checkDormant" : "policy.checkOff")}
            </Badge>
          )}
          {policy.requests.map(({ approval_id, change }) => (
            <Badge key={approval_id} tone="warn" icon={Clock}>
              {t(`policy.waits.${change}`)}
            </Badge>
          ))}
        </div>
      )}
      <p className="dotted">
        {showsDomain && (
          <span>
            <bdi>{policy.domain}</bdi>
          </span>
        )}
        <AuthorName author={policy.author} />
        <Time at={policy.created_at} />
      </p>
      {policy.superseded_at && (
        <div className="successor">
          <p className="dotted">
            <span>{policy.retired_by ? <RetiredBy author={policy.retired_by} /> : t("memory.superseded")}</span>
            <Time at={policy.superseded_at} />
          </p>
          {policy.superseded_by && <Successor id={policy.superseded_by} />}
        </div>
      )}
    </div>
  );
}

/** A retirement that has both an agent and a person is one that the agent asked for and the person approved. */
function RetiredBy({ author: { agent_id, user_id } }: { author: Schemas["Author"] }) {
  const names = useNames();
  const agent = isolate(names.agent(agent_id) ?? t("common.unknown"));
  const person = isolate(names.member(user_id) ?? t("common.unknown"));
  if (agent_id && user_id) return t("policy.retiredOnRequest", { person, agent });
  return t("policy.retiredBy", { name: agent_id ? agent : person });
}

function Successor({ id }: { id: string }) {
  const successor = usePolicies().data?.find((it) => it.id === id);
  if (!successor) return null;
  return (
    <p>
      <span className="muted">{t("memory.successor")}:</span> <bdi className="verbatim">{successor.rule}</bdi>
    </p>
  );
}
