/** The Policies tab: what waits for a person, then the active ones by domain, and the others at the end. */

import { t } from "i18next";
import { Scale } from "lucide-react";
import { useWaiting } from "@/api/inbox";
import type { Policy } from "@/api/types";
import { Section } from "@/ui/layout";
import { Request } from "@/ui/Request";
import { Empty, Loaded } from "@/ui/states";
import { PolicyView } from "./PolicyView";
import { ReviewButtons, ReviewDialogs } from "./review";
import { usePolicies } from "./stored";

export function Policies() {
  const empty = <Empty icon={Scale} title={t("memory.noPolicies")} hint={t("memory.noPoliciesHint")} />;
  return (
    <ReviewDialogs>
      <Loaded query={usePolicies()} empty={empty}>
        {(policies) => <Groups policies={policies} />}
      </Loaded>
    </ReviewDialogs>
  );
}

function Groups({ policies }: { policies: Policy[] }) {
  const active = policies.filter((it) => it.active);
  const inactive = policies.filter((it) => !it.active);
  const domains = [...new Set(active.map((it) => it.domain))].sort((a, b) => a.localeCompare(b));
  return (
    <div className="scroll policies stack" tabIndex={0}>
      <Waiting />
      {domains.map((domain) => (
        <Section key={domain} title={domain}>
          <PolicyList policies={active.filter((it) => it.domain === domain)} />
        </Section>
      ))}
      {inactive.length > 0 && (
        <Section title={t("memory.inactive")} hint={t("memory.inactiveHint")}>
          <PolicyList policies={inactive} />
        </Section>
      )}
    </div>
  );
}

function Waiting() {
  const requests = useWaiting().data?.filter((it) => it.kind === "policy") ?? [];
  if (requests.length === 0) return null;
  return (
    <Section title={t("policy.waiting")}>
      {requests.toReversed().map((request) => (
        <Request key={request.id} id={request.id} matter={request} />
      ))}
    </Section>
  );
}

function PolicyList({ policies }: { policies: Policy[] }) {
  return (
    <ul className="card rows">
      {policies.map((policy) => (
        <li key={policy.id} className="row policy-row">
          <PolicyView policy={policy} showsDomain={!policy.active} />
          <ReviewButtons item={policy} />
        </li>
      ))}
    </ul>
  );
}
