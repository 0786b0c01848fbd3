import { t } from "i18next";
import { Eye } from "lucide-react";
import { Badge } from "@/ui/Badge";

/** Marks a step whose work a person has to approve. */
export function ReviewMark() {
  return (
    <Badge tone="violet" icon={Eye}>
      {t("studio.reviewMark")}
    </Badge>
  );
}
