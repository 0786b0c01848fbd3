import { t } from "i18next";
import { ApiError } from "@/api/client";
import { useList } from "@/api/hooks";

/**
 * Some things are saved by name, so a new one would replace its namesake without a word. This check refuses such
 * a name. It reads the list again, since someone else may have added to it.
 */
export function useNewNameCheck(list: "trigger.list" | "channel.list" | "secret.list" | "team.list") {
  const { refetch } = useList(list, {});
  return async ({ name }: { name: string }) => {
    const { data } = await refetch({ throwOnError: true });
    if (data?.some((it) => it.name === name)) {
      throw new ApiError(409, "already_exists", t("common.nameTaken"), 0, [], "name");
    }
  };
}
