import { useMutation } from "@tanstack/react-query";
import type { SpaceLog } from "@/api/spaceLog";
import { showError } from "@/ui/Toast";

/** Reads more of a log: one page, or all the way to its start. */
export const useEarlier = (log: SpaceLog) =>
  useMutation({
    mutationFn: (extent: "page" | "all") => log.readEarlier(extent === "all" ? () => false : undefined),
    onError: showError,
  });
