import { GitBranch } from "lucide-react";
import { useNames } from "@/api/hooks";
import type { Branch } from "@/api/types";
import { CopyButton } from "./Code";

export function Branches({ branches }: { branches: Branch[] }) {
  const names = useNames();
  return branches.map(({ repo_id, branch }) => (
    <div key={repo_id} className="row">
      <GitBranch className="muted" />
      <bdi className="muted">{names.repo(repo_id)}</bdi>
      <code className="truncate" title={branch}>
        {branch}
      </code>
      <CopyButton text={branch} />
    </div>
  ));
}
