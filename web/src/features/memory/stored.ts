/** Facts and policies as the server has them now. */

import { useList } from "@/api/hooks";
import { useFacts } from "@/api/memory";
import type { Fact, Policy } from "@/api/types";

export const usePolicies = (enabled = true) => useList("memory_policy.list", {}, { enabled });

/** The latest version of an item that was seen earlier. One that has been deleted stays as it was seen. */
export function useStored<Item extends Fact | Policy>(seen: Item) {
  const isPolicy = "rule" in seen;
  const facts = useFacts(isPolicy ? [] : [seen.id]);
  const policies = usePolicies(isPolicy);
  const query = isPolicy ? policies : facts;
  const found = (query.data as Item[] | undefined)?.find((it) => it.id === seen.id);
  return { item: found && found.version >= seen.version ? found : seen, isDeleted: query.isSuccess && !found };
}
