import { t } from "i18next";
import { useList } from "@/api/hooks";
import type { Repo } from "@/api/types";
import { isolate } from "@/ui/format";

/** What the server itself does with a secret, a line for each use. */
export function useDuties(secret: string, repos: Repo[]) {
  const triggers = useList("trigger.list", {}).data ?? [];
  const channels = useList("channel.list", {}).data ?? [];
  const servers = useList("mcp_server.list", {}).data ?? [];
  const duty = (used: string | null | undefined, owner: string, what: string) =>
    used === secret ? [`${isolate(owner)} · ${what}`] : [];

  return [
    ...repos.flatMap(({ name, signing_secret, forge }) => [
      ...duty(signing_secret, name, t("delivery.signs")),
      ...duty(forge?.token_secret ?? forge?.app?.key_secret, name, t("forge.opens")),
      ...duty(forge?.webhook_secret, name, t("forge.checksWebhooks")),
    ]),
    ...servers.flatMap(({ name, secret }) => duty(secret, name, t("mcp.one"))),
    ...triggers.flatMap(({ name, on }) => (on.kind === "webhook" ? duty(on.secret, name, t("triggers.one")) : [])),
    ...channels.flatMap(({ name, to }) => duty(to.secret, name, t("channels.one"))),
  ];
}
