import { t } from "i18next";
import { useNames } from "@/api/hooks";
import type { Principal } from "@/api/types";
import { isolate } from "./format";

/** Who has acted. A trigger and a forge's user say what they are, since either may have a member's name. */
export function PrincipalName({ principal }: { principal: Principal }) {
  switch (principal.kind) {
    case "person":
      return <MemberName userId={principal.user_id} />;
    case "trigger":
      return <span>{t("principal.trigger", { name: isolate(principal.name) })}</span>;
    case "forge_user":
      return <span>{t("principal.forgeUser", { name: isolate(principal.login) })}</span>;
  }
}

function MemberName({ userId }: { userId: string }) {
  return <bdi>{useNames().member(userId) ?? t("common.unknown")}</bdi>;
}
