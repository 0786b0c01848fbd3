/** What has started a turn from outside. Anyone may have written its text, so that is only ever shown as text. */

import { t } from "i18next";
import { CalendarClock, CircleDot, CircleX, GitCompareArrows, MessageSquareCode, Webhook } from "lucide-react";
import { memo } from "react";
import type { EventOf } from "@/api/types";
import { isWebUrl } from "@/ui/address";
import { Badge } from "@/ui/Badge";
import { CodeBlock } from "@/ui/Code";
import { Fold } from "@/ui/Fold";
import { Time } from "@/ui/format";
import { OutsideLink } from "@/ui/OutsideLink";
import { PrincipalName } from "@/ui/PrincipalName";
import { openingOf } from "./opening";

const LOOKS = {
  issue: { tone: "violet", icon: CircleDot, page: "issue" },
  webhook: { tone: "violet", icon: Webhook, page: "ticket" },
  schedule: { tone: "violet", icon: CalendarClock, page: "ticket" },
  review: { tone: "accent", icon: MessageSquareCode, page: "pull" },
  failed_ci: { tone: "bad", icon: CircleX, page: "pull" },
  conflict: { tone: "warn", icon: GitCompareArrows, page: "pull" },
} as const;

export const OutsideMessage = memo(function OutsideMessage({ message }: { message: EventOf<"outside_message"> }) {
  const { cause, from, text, url, at } = message;
  const { page, ...look } = LOOKS[cause];
  const title = t(`outside.cause.${cause}`);
  const opening = openingOf(text);
  return (
    <article className="outside-message stack tight" aria-label={title}>
      <div className="row wrap">
        <Badge {...look}>{title}</Badge>
        <span className="dotted">
          {from.map((principal, index) => (
            <span key={index}>
              <PrincipalName principal={principal} />
            </span>
          ))}
          <Time at={at} />
          {isWebUrl(url) && (
            <span>
              <OutsideLink url={url}>{t(`outside.open.${page}`)}</OutsideLink>
            </span>
          )}
        </span>
      </div>
      <p className="prose verbatim" dir="auto">
        {opening ?? text}
      </p>
      {opening !== undefined && (
        <Fold summary={t("outside.wholeText")}>
          <CodeBlock>{text}</CodeBlock>
        </Fold>
      )}
    </article>
  );
});
