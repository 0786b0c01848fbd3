/** No event tells of a notification, so what is shown of one is read again for as long as it is in view. */

import { useQuery } from "@tanstack/react-query";
import { readQuery, useList, usePages } from "@/api/hooks";
import { useWorkspace } from "@/api/session";
import type { Reply, Schemas } from "@/api/types";

export type Notification = Schemas["Notification"];

const LIVE = { refetchInterval: 3_000, staleTime: 0 };
const TEST_POLL_MS = 1_000;
const PAGE = 25;

export const useChannels = () => useList("channel.list", {}, LIVE);

export const useNotifications = (channelId: string, status?: Notification["status"]) =>
  usePages("notification.list", { channel_id: channelId, status, limit: PAGE }, LIVE);

/** What has become of a notification that was just queued. It is read again until its try is over. */
export function useOutcome(queued: Notification) {
  const query = readQuery(useWorkspace().id, "notification.list", { channel_id: queued.channel_id });
  const within = (page?: Reply<"notification.list">) => page?.items.find((it) => it.id === queued.id) ?? queued;
  const { data } = useQuery({
    ...query,
    staleTime: 0,
    refetchInterval: ({ state }) => (within(state.data).status === "pending" ? TEST_POLL_MS : false),
  });
  return within(data);
}
