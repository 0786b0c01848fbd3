/** The memory page. Agents write memory and people review it, so nothing here adds to it. */

import { t } from "i18next";
import { ScanSearch } from "lucide-react";
import { lazy, Suspense, type UIEvent } from "react";
import { useLocation } from "wouter";
import { useLiveMemory } from "@/api/memory";
import { useParam } from "@/ui/address";
import { Button } from "@/ui/Button";
import { PageHeading } from "@/ui/layout";
import { Loading } from "@/ui/states";
import { Tabs } from "@/ui/Tabs";
import { Facts } from "./Facts";
import { Policies } from "./Policies";
import { RecallDialog } from "./RecallDialog";
import "./memory.css";

const KnowledgeGraph = lazy(async () => ({ default: (await import("./KnowledgeGraph")).KnowledgeGraph }));

/** On a small screen the page scrolls as well as its list, and must be at its end for all of the list to show. */
function scrollHeadingAway({ currentTarget: page, target }: UIEvent<HTMLElement>) {
  const list = target as HTMLElement;
  if (list.matches(".memory .scroll") && list.scrollTop > 0) page.scrollTop = page.scrollHeight;
}

export function Memory({ tab: named }: { tab?: string }) {
  const [, navigate] = useLocation();
  const [recall, setRecall] = useParam("recall");
  const counts = useLiveMemory();
  const tab = named === "policies" || named === "graph" ? named : "facts";

  const waiting = counts?.policy_requests ? t("policy.waitingCount", { count: counts.policy_requests }) : undefined;

  const recallButton = (
    <Button icon={ScanSearch} onClick={() => setRecall("open")}>
      {t("recall.title")}
    </Button>
  );
  return (
    <div className="fill memory" onScrollCapture={scrollHeadingAway}>
      <PageHeading title={t("settings.memory")} hint={t("memory.hint")} action={recallButton} />
      <Tabs
        label={t("settings.memory")}
        value={tab}
        tabs={[
          { value: "facts", label: t("memory.facts"), count: counts?.facts },
          { value: "policies", label: t("memory.policies"), count: counts?.active_policies, notice: waiting },
          { value: "graph", label: t("memory.graph") },
        ]}
        onChange={(next) => navigate(next === "facts" ? "/settings/memory" : `/settings/memory/${next}`)}
      >
        {tab === "facts" && <Facts />}
        {tab === "policies" && <Policies />}
        <Suspense fallback={<Loading />}>{tab === "graph" && <KnowledgeGraph />}</Suspense>
      </Tabs>
      {recall && <RecallDialog onClose={() => setRecall(undefined)} />}
    </div>
  );
}
