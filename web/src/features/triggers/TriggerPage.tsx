import { t } from "i18next";
import { Zap } from "lucide-react";
import { useLocation } from "wouter";
import { Page } from "@/ui/layout";
import { Empty, Loaded } from "@/ui/states";
import { Firings } from "./Firings";
import { useTriggers } from "./live";
import { TriggerControls } from "./TriggerControls";
import { TriggerSummary } from "./TriggerSummary";

export function TriggerPage({ id }: { id: string }) {
  const [, navigate] = useLocation();
  const leave = () => navigate("/settings/triggers", { replace: true });
  return (
    <Loaded query={useTriggers()}>
      {(triggers) => {
        const trigger = triggers.find((it) => it.id === id);
        if (!trigger) return <Empty icon={Zap} title={t("problem.not_found")} />;
        return (
          <Page title={trigger.name} action={<TriggerControls trigger={trigger} onDeleted={leave} />}>
            <div className="card padded stack tight">
              <TriggerSummary trigger={trigger} />
            </div>
            <Firings triggerId={id} />
          </Page>
        );
      }}
    </Loaded>
  );
}
