import { t } from "i18next";
import type { Plan } from "@/api/types";
import { Remark } from "@/ui/Remark";
import { Callout } from "@/ui/states";

/** What the server holds against a graph. A violation keeps it from running, and a warning does not. */
export function Findings({ violations, warnings }: Pick<Plan, "violations" | "warnings">) {
  if (violations.length + warnings.length === 0) return null;
  return (
    <ul className="stack tight" aria-label={t("studio.findings")}>
      {violations.map(({ code, message }, index) => (
        <li key={index}>
          <Callout tone="bad">
            <strong>{t(`violation.${code}`)}</strong>
            <Remark text={message.replaceAll(" -> ", " → ")} />
          </Callout>
        </li>
      ))}
      {warnings.map(({ message }, index) => (
        <li key={index}>
          <Callout tone="warn">
            <Remark text={message} />
          </Callout>
        </li>
      ))}
    </ul>
  );
}
