import { t } from "i18next";
import { Globe } from "lucide-react";
import type { PlanNode } from "@/api/types";
import { Badge } from "@/ui/Badge";
import { ExactCode } from "@/ui/Code";

/** A step's check in full, since to approve the plan is to let it run. */
export function Check({ node }: { node: PlanNode }) {
  return (
    <div className="stack tight">
      <ExactCode text={node.check ?? ""} />
      {node.checkNetwork && (
        <div>
          <Badge tone="warn" icon={Globe}>
            {t("studio.checkNetwork")}
          </Badge>
          <p className="muted small">{t("studio.checkNetworkHint")}</p>
        </div>
      )}
    </div>
  );
}
