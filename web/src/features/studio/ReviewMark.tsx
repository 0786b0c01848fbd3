import { t } from "i18next";
import { Eye } from "lucide-react";
import type { PlanNode } from "@/api/types";
import { Badge } from "@/ui/Badge";

/** Marks a step whose work a person has to approve. */
export function ReviewMark({ node }: { node: PlanNode }) {
  if (!node.review) return null;
  return (
    <Badge tone="violet" icon={Eye}>
      {t(node.state === "done" ? "studio.reviewed" : "studio.reviewMark")}
    </Badge>
  );
}
