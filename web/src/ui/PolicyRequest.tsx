/** The body of a request to activate or retire a policy. */

import { t } from "i18next";
import type { Approval } from "@/api/types";
import { Detail } from "./layout";
import { PolicyTerms } from "./PolicyTerms";
import { spellOutProse } from "./spelling";

type Matter = Pick<
  Extract<Approval, { kind: "policy" }>,
  "change" | "domain" | "rule" | "paths" | "check" | "source_url" | "successor"
>;

export function PolicyRequest({ matter, isWaiting }: { matter: Matter; isWaiting: boolean }) {
  const effect = matter.change === "activate" && matter.check ? "activateCheck" : matter.change;
  return (
    <>
      <PolicyTerms terms={matter}>
        <Detail term={t("memory.domain")}>
          <bdi>{matter.domain}</bdi>
        </Detail>
        {matter.successor && (
          <Detail term={t("memory.successor")}>
            <bdi className="verbatim">{spellOutProse(matter.successor)}</bdi>
          </Detail>
        )}
      </PolicyTerms>
      {isWaiting && (
        <p className="muted small">
          {t(`policy.effect.${effect}`)} {t("policy.noRunWaits")}
        </p>
      )}
    </>
  );
}
