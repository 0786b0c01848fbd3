/** No event tells of a change in the fleet. */
export const LIVE = { refetchInterval: 3000, staleTime: 0 };
