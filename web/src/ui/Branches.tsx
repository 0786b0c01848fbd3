import { GitBranch } from "lucide-react";
import { useNames } from "@/api/hooks";
import type { Branch } from "@/api/types";
import { CopyButton } from "./Code";

const SHORT_COMMIT = 8;

export function Branches({ branches }: { branches: Branch[] }) {
  const names = useNames();
  return branches.map(({ repo_id, branch, commit }) => (
    <div key={repo_id} className="row">
      <GitBranch className="muted" />
      <bdi className="muted">{names.repo(repo_id)}</bdi>
      <code className="truncate" title={branch}>
        {branch}
      </code>
      <CopyButton text={branch} />
      <code className="muted commit" title={commit}>
        {commit.slice(0, SHORT_COMMIT)}
      </code>
    </div>
  ));
}
