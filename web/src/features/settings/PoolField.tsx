import { t } from "i18next";
import { useRead } from "@/api/hooks";
import { optionsOf, SelectField } from "@/ui/fields";

/** Which runners work on a repository. Its pool stays a choice even if the operator has since removed it. */
export function PoolField({ pool }: { pool?: string | null }) {
  const pools = useRead("server.diagnostics", {}).data?.pools ?? [];
  return (
    <SelectField
      name="pool"
      label={t("repos.pool")}
      hint={t("repos.poolHint")}
      options={optionsOf([...new Set(["", pool ?? "", ...pools])], (it) => it || t("repos.noPool"))}
      defaultValue={pool ?? ""}
    />
  );
}
