import { useList } from "./hooks";

/** The requests that wait for a person. */
export const useWaiting = () => useList("approval.list", { status: "pending" });
