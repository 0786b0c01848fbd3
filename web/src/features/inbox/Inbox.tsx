/** Everything in the workspace that waits for a person, oldest first. */

import { t } from "i18next";
import { Inbox as InboxIcon } from "lucide-react";
import { useWaiting } from "@/api/inbox";
import { Page } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { WaitingItem } from "./WaitingItem";

export function Inbox() {
  const empty = <Empty icon={InboxIcon} title={t("inbox.empty")} hint={t("inbox.emptyHint")} />;
  return (
    <Page title={t("inbox.title")} hint={t("inbox.hint")}>
      <Loaded query={useWaiting()} empty={empty}>
        {(requests) => (
          <ul className="stack" aria-label={t("inbox.title")}>
            {requests.toReversed().map((request) => (
              <li key={request.id}>
                <WaitingItem request={request} />
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Page>
  );
}
