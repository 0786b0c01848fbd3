/** The memory page. Agents write memory and people review it, so nothing here adds to it. */

import { t } from "i18next";
import { ScanSearch } from "lucide-react";
import { lazy, Suspense, useEffect, useRef } from "react";
import { useLocation } from "wouter";
import { refreshSoon } from "@/api/cache";
import { useRead } from "@/api/hooks";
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

const POLL_MS = 3_000;

export function Memory({ tab: named }: { tab?: string }) {
  const [, navigate] = useLocation();
  const [recall, setRecall] = useParam("recall");
  const counts = useLiveCounts();
  const tab = named === "policies" || named === "graph" ? named : "facts";

  const recallButton = (
    <Button icon={ScanSearch} onClick={() => setRecall("open")}>
      {t("recall.title")}
    </Button>
  );
  return (
    <div className="fill memory">
      <PageHeading title={t("settings.memory")} hint={t("memory.hint")} action={recallButton} />
      <Tabs
        label={t("settings.memory")}
        value={tab}
        tabs={[
          { value: "facts", label: t("memory.facts"), count: counts?.facts },
          { value: "policies", label: t("memory.policies"), count: counts?.active_policies },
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

/** Memory has no stream. Its counts are polled, and its lists are read again when they move. */
function useLiveCounts() {
  const status = useRead("memory.status", {}, { refetchInterval: POLL_MS }).data;
  const counts = status && `${status.facts} ${status.active_policies}`;
  const previous = useRef(counts);
  useEffect(() => {
    if (previous.current && previous.current !== counts) {
      refreshSoon("memory_fact.list", "memory_policy.list", "memory_domain.list", "memory_topic.list");
    }
    previous.current = counts;
  }, [counts]);
  return status;
}
