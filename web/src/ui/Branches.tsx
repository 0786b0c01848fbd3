import { t } from "i18next";
import { GitBranch, GitMerge, GitPullRequest, GitPullRequestClosed, GitPullRequestDraft } from "lucide-react";
import { Fragment } from "react";
import { useNames } from "@/api/hooks";
import type { Branch } from "@/api/types";
import { Badge } from "./Badge";
import { CopyButton } from "./Code";
import { OutsideLink } from "./OutsideLink";
import { Callout } from "./states";

const SHORT_COMMIT = 8;

const LOOKS = {
  draft: { tone: "neutral", icon: GitPullRequestDraft },
  open: { tone: "good", icon: GitPullRequest },
  merged: { tone: "violet", icon: GitMerge },
  closed: { tone: "bad", icon: GitPullRequestClosed },
} as const;

export function Branches({ branches }: { branches: Branch[] }) {
  const names = useNames();
  return branches.map((it) => (
    <Fragment key={it.repo_id}>
      <div className="row">
        <GitBranch className="muted" />
        <bdi className="muted">{names.repo(it.repo_id)}</bdi>
        <code className="truncate" title={it.branch}>
          {it.branch}
        </code>
        <CopyButton text={it.branch} />
        <code className="muted commit" title={it.commit}>
          {it.commit.slice(0, SHORT_COMMIT)}
        </code>
      </div>
      <OnForge {...it} />
    </Fragment>
  ));
}

type ForgeState = Pick<Branch, "pull_request" | "forge_problem" | "awaits_pull_request">;

export function OnForge({ pull_request: pull, forge_problem: problem, awaits_pull_request: isAwaited }: ForgeState) {
  return (
    <>
      {pull && (
        <div className="row wrap">
          <OutsideLink url={pull.url}>{t("pull.name", { number: pull.number })}</OutsideLink>
          <Badge {...LOOKS[pull.state]}>{t(`pull.${pull.state}`)}</Badge>
        </div>
      )}
      {isAwaited && !problem && <span className="muted">{t("pull.opening")}</span>}
      {problem && (
        <Callout tone="warn">
          {t(pull ? "pull.notFollowed" : "pull.notOpened")} <bdi>{problem}</bdi>
        </Callout>
      )}
    </>
  );
}
