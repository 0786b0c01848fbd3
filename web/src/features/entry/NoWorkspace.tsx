import { t } from "i18next";
import { oidcStartUrl } from "@/api/client";
import { usePerson, useWaysIn } from "@/api/session";
import { Button } from "@/ui/Button";
import { isolate } from "@/ui/format";
import { Doorway } from "./Doorway";
import { leave } from "./leave";

/** For someone who has signed in, and whom no group gives a role. */
export function NoWorkspace() {
  const { name } = usePerson();
  const hasProvider = useWaysIn().data?.oidc;
  return (
    <Doorway title={t("entry.noWorkspace")} hint={t("entry.signedInAs", { name: isolate(name) })}>
      <p>{t("entry.noWorkspaceHint")}</p>
      {hasProvider && (
        <a className="button primary" href={oidcStartUrl(location.pathname + location.search)}>
          {t("entry.signInAgain")}
        </a>
      )}
      <Button onClick={leave}>{t("shell.signOut")}</Button>
    </Doorway>
  );
}
