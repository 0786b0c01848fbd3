import { t } from "i18next";
import { useNames } from "@/api/hooks";
import { isolate } from "./format";

/** Who made a revision: a person, or with no id the agent. */
export function Reviser({ userId }: { userId?: string | null }) {
  const name = useNames().member(userId);
  if (!userId) return <span>{t("plan.byAgent")}</span>;
  return <span>{name ? t("plan.by", { name: isolate(name) }) : t("plan.byPerson")}</span>;
}
