import { t } from "i18next";
import { Workflow } from "lucide-react";
import { Link } from "wouter";
import { useRead } from "@/api/hooks";
import type { Approval } from "@/api/types";
import { amendmentPath, isNoSpace, planPath, spacePath } from "@/ui/address";
import { Time } from "@/ui/format";
import { Request } from "@/ui/Request";

export function WaitingItem({ request }: { request: Approval }) {
  const origin = <Origin request={request} />;
  if (request.kind !== "plan") return <Request id={request.id} matter={request} origin={origin} />;

  const [title, pathOf] = request.is_amendment
    ? [t("request.amendment"), amendmentPath]
    : [t("request.plan"), planPath];
  // A plan is decided where all of it can be seen.
  return (
    <div className="request card padded stack" role="group" aria-label={title} data-tone="accent">
      <div className="row wrap">
        <span className="toned">
          <Workflow />
        </span>
        <strong className="grow">{title}</strong>
        {origin}
      </div>
      <div className="row">
        <div className="grow">
          <p className="prose">
            <bdi>{request.goal}</bdi>
          </p>
          <p className="dotted">
            <span>{t("plan.steps", { count: request.steps })}</span>
            <span>{t("plan.revision", { revision: request.revision })}</span>
          </p>
        </div>
        <Link className="button primary" href={pathOf(request.space_id, request.plan_id)}>
          {t(request.is_amendment ? "plan.reviewAmendment" : "inbox.review")}
        </Link>
      </div>
    </div>
  );
}

function Origin({ request }: { request: Approval }) {
  const hasSpace = !isNoSpace(request.space_id);
  const space = useRead("space.get", { space_id: request.space_id }, { enabled: hasSpace }).data;
  return (
    <span className="dotted">
      {hasSpace ? (
        <Link href={spacePath(request.space_id)} dir="auto">
          {space?.title ?? t("conversation.tab")}
        </Link>
      ) : (
        <span>{t("inbox.overMcp")}</span>
      )}
      <Time at={request.created_at} />
    </span>
  );
}
