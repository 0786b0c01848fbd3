/** What a policy asks for. People approve from this, so its paths and its command are shown exactly. */

import { t } from "i18next";
import type { ReactNode } from "react";
import { useNames } from "@/api/hooks";
import { ExactCode } from "./Code";
import { Detail } from "./layout";
import { OutsideLink } from "./OutsideLink";
import { spellOut, spellOutProse } from "./spelling";

interface Props {
  terms: { rule: string; paths: string[]; check?: string | null; repo_id?: string | null; source_url?: string | null };
  /** More lines of `Detail`. */
  children?: ReactNode;
}

export function PolicyTerms({ terms: { rule, paths, check, repo_id, source_url }, children }: Props) {
  const names = useNames();
  return (
    <div className="stack tight policy-terms">
      <p className="verbatim" dir="auto">
        {spellOutProse(rule)}
      </p>
      {check && <ExactCode text={check} />}
      <dl className="details small">
        {(paths.length > 0 || check) && (
          <Detail term={t("policy.paths")}>
            {paths.length > 0 ? <code>{spellOut(paths.join(", "))}</code> : t("policy.everyChange")}
          </Detail>
        )}
        {repo_id && (
          <Detail term={t("common.repository")}>
            <bdi>{names.repo(repo_id)}</bdi>
          </Detail>
        )}
        {source_url && (
          <Detail term={t("policy.source")}>
            <OutsideLink url={source_url}>
              <code>{spellOut(source_url)}</code>
            </OutsideLink>
          </Detail>
        )}
        {children}
      </dl>
    </div>
  );
}
