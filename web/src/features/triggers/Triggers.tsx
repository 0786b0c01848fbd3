/** The workspace's triggers. Everyone may read them, and admins change them. */

import { t } from "i18next";
import { Zap } from "lucide-react";
import { Link } from "wouter";
import type { Trigger } from "@/api/types";
import { AddButton } from "@/ui/AddButton";
import { triggerPath } from "@/ui/address";
import { Page } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { useTriggers } from "./live";
import { TriggerControls } from "./TriggerControls";
import { TriggerDialog } from "./TriggerDialog";
import { TriggerSummary } from "./TriggerSummary";

export function Triggers() {
  const empty = <Empty icon={Zap} title={t("triggers.empty")} hint={t("triggers.emptyHint")} />;
  return (
    <Page
      title={t("settings.triggers")}
      hint={t("triggers.hint")}
      action={<AddButton label={t("triggers.create")} dialog={TriggerDialog} />}
    >
      <Loaded query={useTriggers()} empty={empty}>
        {(triggers) => (
          <div className="stack">
            {triggers.map((trigger) => (
              <TriggerCard key={trigger.id} trigger={trigger} />
            ))}
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function TriggerCard({ trigger }: { trigger: Trigger }) {
  return (
    <article className="card padded stack tight" aria-label={trigger.name}>
      <header className="row wrap">
        <h2 className="grow">
          <Link href={triggerPath(trigger.id)} dir="auto">
            {trigger.name}
          </Link>
        </h2>
        <TriggerControls trigger={trigger} />
      </header>
      <TriggerSummary trigger={trigger} />
    </article>
  );
}
