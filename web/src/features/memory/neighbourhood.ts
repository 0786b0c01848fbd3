/** The part of memory that the knowledge graph shows: every domain, and what lies next to the nodes that are open. */

import { useQueries } from "@tanstack/react-query";
import { useState } from "react";
import { cache } from "@/api/cache";
import { readQuery } from "@/api/hooks";
import { useWorkspace } from "@/api/session";
import type { Body, Domain, Fact, Policy, Reply } from "@/api/types";

/** How many neighbours a node opens with. Each further expansion doubles them. */
const FIRST_NEIGHBOURS = 10;
/** The most that one page can hold. */
const MAX_NEIGHBOURS = 1000;
/** A workspace with no more than this opens whole. */
const SMALL_WORKSPACE = 40;

export type GraphNode = { id: string; label: string; children: GraphNode[] } & (
  | { kind: "domain" | "topic"; facts: number; policies?: number; hasMore: boolean }
  | { kind: "fact"; item: Fact }
  | { kind: "policy"; item: Policy }
);

export const isStale = (node: GraphNode) => node.kind === "fact" && node.item.stale;

type NeighbourList = "memory_topic.list" | "memory_policy.list" | "memory_fact.list";

/** While a longer page is on its way, the last one stands in for it, so that the sheet and the canvas keep their place. */
function neighboursQuery<Name extends NeighbourList>(
  workspaceId: string,
  name: Name,
  body: Body<Name> & { limit: number },
) {
  const { limit, ...filter } = body;
  const pages = cache.getQueriesData<Reply<NeighbourList>>({ queryKey: [name, workspaceId, filter] });
  const shorter = pages.findLast(([, page]) => page && page.items.length < limit)?.[1];
  return { ...readQuery(workspaceId, name, body), placeholderData: shorter as never };
}

const idOf = (...names: string[]) => names.map(encodeURIComponent).join("/");

export function useNeighbourhood(domains: Domain[]) {
  const workspaceId = useWorkspace().id;
  const [limits, setLimits] = useState<Record<string, number>>({});
  const [isSmall] = useState(domains.reduce((sum, it) => sum + it.facts + it.policies, 0) <= SMALL_WORKSPACE);
  const limitOf = (id: string) => limits[id] ?? (isSmall ? SMALL_WORKSPACE : 0);

  const open = domains
    .map(({ name }) => ({ domain: name, limit: limitOf(idOf("domain", name)) }))
    .filter((it) => it.limit);
  const topics = useQueries({ queries: open.map((body) => neighboursQuery(workspaceId, "memory_topic.list", body)) });
  const policies = useQueries({
    queries: open.map((body) => neighboursQuery(workspaceId, "memory_policy.list", { ...body, active: true })),
  });
  const openTopics = open
    .flatMap(({ domain }, index) => topics[index]?.data?.items.map(({ name }) => ({ domain, topic: name })) ?? [])
    .map((it) => ({ ...it, limit: limitOf(idOf("topic", it.domain, it.topic)) }))
    .filter((it) => it.limit);
  const facts = useQueries({
    queries: openTopics.map((body) => neighboursQuery(workspaceId, "memory_fact.list", body)),
  });

  const topicNode = (domain: string, { name, facts: count }: { name: string; facts: number }): GraphNode => {
    const page = facts[openTopics.findIndex((it) => it.domain === domain && it.topic === name)]?.data;
    const children = (page?.items ?? []).map((item): GraphNode => ({
      kind: "fact",
      id: item.id,
      label: item.content,
      item,
      children: [],
    }));
    return {
      kind: "topic",
      id: idOf("topic", domain, name),
      label: name,
      facts: count,
      hasMore: !page || !!page.next,
      children,
    };
  };

  const roots = domains.map(({ name, ...counts }): GraphNode => {
    const index = open.findIndex((it) => it.domain === name);
    const pages = [topics[index]?.data, policies[index]?.data] as const;
    const children = [
      ...(pages[0]?.items ?? []).map((topic) => topicNode(name, topic)),
      ...(pages[1]?.items ?? []).map((item): GraphNode => ({
        kind: "policy",
        id: item.id,
        label: item.rule,
        item,
        children: [],
      })),
    ];
    const hasMore = pages.some((page) => !page || page.next);
    return { kind: "domain", id: idOf("domain", name), label: name, ...counts, hasMore, children };
  });

  const queries = [...topics, ...policies, ...facts];
  return {
    roots,
    isLoading: queries.some((it) => it.isLoading),
    error: queries.find((it) => it.error)?.error ?? null,
    expand: (id: string) =>
      setLimits({ ...limits, [id]: Math.min(2 * limitOf(id) || FIRST_NEIGHBOURS, MAX_NEIGHBOURS) }),
    collapse: (id: string) => setLimits({ ...limits, [id]: 0 }),
  };
}
