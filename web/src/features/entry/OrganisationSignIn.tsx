/** The way in through the identity provider, and why the last try failed. */

import { t } from "i18next";
import { Building2 } from "lucide-react";
import { oidcStartUrl } from "@/api/client";
import { useParam } from "@/ui/address";
import { Callout } from "@/ui/states";

const FAULTS = ["denied", "stale", "unreachable", "invalid_token", "too_many_groups"] as const;
/** A failure comes back to `/sign-in`, so the page that was asked for is kept for the next try. */
const ASKED_FOR = "asked-for";

export function OrganisationSignIn() {
  const [error] = useParam("error");
  // Anyone can write a link, so its words are never shown.
  const fault = FAULTS.find((it) => it === error);
  const here = location.pathname + location.search;
  const next = location.pathname === "/sign-in" ? (fault && sessionStorage.getItem(ASKED_FOR)) || "/" : here;
  return (
    <>
      {fault && (
        <div role="alert">
          <Callout tone="bad">{t(`entry.fault.${fault}`)}</Callout>
        </div>
      )}
      <a className="button primary" href={oidcStartUrl(next)} onClick={() => sessionStorage.setItem(ASKED_FOR, next)}>
        <Building2 />
        {t("entry.organisation")}
      </a>
      <p className="row either muted small">{t("entry.orToken")}</p>
    </>
  );
}
