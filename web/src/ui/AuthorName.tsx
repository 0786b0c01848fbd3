import { useNames } from "@/api/hooks";
import type { Schemas } from "@/api/types";

/** The agent or the person who has written something in memory. */
export function AuthorName({ author }: { author: Schemas["Author"] }) {
  const names = useNames();
  return (
    <span title={author.run_id ?? undefined}>
      <bdi>{author.agent_id ? names.agent(author.agent_id) : names.member(author.user_id)}</bdi>
    </span>
  );
}
