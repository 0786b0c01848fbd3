import { t } from "i18next";
import { useNames } from "@/api/hooks";
import type { Branch } from "@/api/types";
import { OutsideLink } from "./OutsideLink";
import { Remark } from "./Remark";
import { Callout } from "./states";

interface Props {
  branch: Pick<Branch, "repo_id" | "pull_request" | "needs_person">;
}

/** What Naqsha has failed to put right on a pull request, and now leaves to people. */
export function NeedsPerson({ branch: { repo_id, pull_request, needs_person } }: Props) {
  const repo = useNames().repo(repo_id);
  return (
    <section aria-label={t("pull.needsPerson")}>
      <Callout tone="bad">
        <div className="row wrap">
          <strong>{t("pull.needsPerson")}</strong>
          <bdi>{repo}</bdi>
          {pull_request && (
            <OutsideLink url={pull_request.url}>{t("pull.name", { number: pull_request.number })}</OutsideLink>
          )}
        </div>
        <Remark text={needs_person} />
      </Callout>
    </section>
  );
}
