/** The gateway's operations as hooks, in the current workspace. */

import { keepPreviousData, queryOptions, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useChange } from "./change";
import { read, write } from "./client";
import { useWorkspace } from "./session";
import type { Body, Item, ListOperation, Operation, Plan, Reply } from "./types";

/** No event announces a reservation, so a cost that can change is read again this often. */
export const LIVE_COST_MS = 3000;
const PLAN_POLL_MS = 3000;

interface ReadOptions {
  enabled?: boolean;
  refetchInterval?: number;
  staleTime?: number;
  /** Shows the last answer while the one for a new body is on its way. */
  keepPrevious?: boolean;
}

interface Page<It> {
  items: It[];
  next?: unknown;
}

function tuning({ keepPrevious, ...options }: ReadOptions) {
  return { ...options, placeholderData: keepPrevious ? keepPreviousData : undefined };
}

export function readQuery<Name extends Operation>(workspaceId: string, name: Name, body: Body<Name>) {
  return queryOptions<Reply<Name>>({
    queryKey: [name, workspaceId, body],
    queryFn: ({ signal }) => read(workspaceId, name, body, signal),
  });
}

export function useRead<Name extends Operation>(name: Name, body: Body<Name>, options: ReadOptions = {}) {
  return useQuery({ ...readQuery(useWorkspace().id, name, body), ...tuning(options) });
}

/** A plan whose costs stay current while it has work under way. */
export function useLivePlan(planId: string) {
  return useQuery({
    ...readQuery(useWorkspace().id, "plan.get", { plan_id: planId }),
    refetchInterval: ({ state: { data: plan } }) =>
      plan && (plan.status === "running" || plan.reserved_usd > 0) ? LIVE_COST_MS : false,
  });
}

/** A plan away from its conversation, where no event tells of a change. It is read again for as long as one is awaited. */
export function usePolledPlan(planId: string, awaitsChange: (plan: Plan) => boolean) {
  return useQuery({
    ...readQuery(useWorkspace().id, "plan.get", { plan_id: planId }),
    staleTime: 0,
    refetchInterval: ({ state: { data: plan } }) => (plan && awaitsChange(plan) ? PLAN_POLL_MS : false),
  });
}

function readPage<Name extends ListOperation>(workspaceId: string, name: Name, body: object, signal?: AbortSignal) {
  return read(workspaceId, name, body as Body<Name>, signal) as Promise<Page<Item<Name>>>;
}

export async function readAll<Name extends ListOperation>(
  workspaceId: string,
  name: Name,
  body: Body<Name> & object,
  signal?: AbortSignal,
) {
  const items: Item<Name>[] = [];
  let after: unknown;
  do {
    const page = await readPage(workspaceId, name, { ...body, after }, signal);
    items.push(...page.items);
    after = page.next;
  } while (after != null);
  return items;
}

/** Every item of a list that stays short. */
export function useList<Name extends ListOperation>(name: Name, body: Body<Name> & object, options: ReadOptions = {}) {
  const workspaceId = useWorkspace().id;
  return useQuery<Item<Name>[]>({
    queryKey: [name, workspaceId, body, "all"],
    queryFn: ({ signal }) => readAll(workspaceId, name, body, signal),
    ...tuning(options),
  });
}

const flatten = <It>({ pages }: { pages: Page<It>[] }) => pages.flatMap((page) => page.items);

/** A list that may be long, a page at a time. */
export function usePages<Name extends ListOperation>(name: Name, body: Body<Name> & object, options: ReadOptions = {}) {
  const workspaceId = useWorkspace().id;
  return useInfiniteQuery({
    queryKey: [name, workspaceId, body, "pages"],
    queryFn: ({ pageParam, signal }: { pageParam: unknown; signal: AbortSignal }) =>
      readPage(workspaceId, name, { ...body, after: pageParam }, signal),
    initialPageParam: undefined,
    getNextPageParam: (page): unknown => page.next,
    select: flatten<Item<Name>>,
    ...tuning(options),
  });
}

export interface WriteOptions<Name extends Operation> {
  /** Changes in one queue reach the server in the order in which they were made. */
  queue?: string;
  /** The cache keeps no copy of the request once its form has closed. */
  holdsSecret?: boolean;
  /** It can refuse the change, by throwing, before that is sent. */
  check?: (body: Body<Name>) => Promise<void>;
  onStart?: () => void;
  /** It is called before what the change affects is read again. */
  onSuccess?: (reply: Reply<Name>, body: Body<Name>) => void;
  onError?: (error: Error) => void;
}

export function useWrite<Name extends Operation>(name: Name, options: WriteOptions<Name> = {}) {
  const { queue, holdsSecret, check, onStart, onSuccess, onError } = options;
  const workspaceId = useWorkspace().id;
  return useChange<Reply<Name>, Body<Name>>(name, {
    mutationFn: async (body) => {
      await check?.(body);
      return write(workspaceId, name, body);
    },
    scope: queue === undefined ? undefined : { id: queue },
    ...(holdsSecret && { gcTime: 0 }),
    onMutate: onStart,
    onSuccess,
    onError: (error) => onError?.(error),
  });
}

/** Looks up the names behind ids. A name is undefined while it loads. */
export function useNames() {
  const agents = useList("agent.list", {}).data;
  const members = useList("member.list", {}).data;
  const repos = useList("repo.list", {}).data;
  return {
    agent: (id?: string | null) => agents?.find((it) => it.id === id)?.name,
    member: (id?: string | null) => members?.find((it) => it.user_id === id)?.name,
    repo: (id?: string | null) => repos?.find((it) => it.id === id)?.name,
  };
}
