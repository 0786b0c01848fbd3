/** Signing in: at the identity provider, with the one-time code of a link, or with a token. */

import { useMutation } from "@tanstack/react-query";
import { t } from "i18next";
import { useEffect } from "react";
import { Redirect } from "wouter";
import { hasStatus, signIn } from "@/api/client";
import { useWaysIn } from "@/api/session";
import { hasOwner } from "@/api/tabStorage";
import { Button } from "@/ui/Button";
import { TextField } from "@/ui/fields";
import { Form } from "@/ui/Form";
import { Remark } from "@/ui/Remark";
import { Callout, Failure, Loading } from "@/ui/states";
import { Doorway } from "./Doorway";
import { OrganisationSignIn } from "./OrganisationSignIn";

/** Takes the code out of the address, so that it is used once and stays out of the history. */
function takeCode() {
  const code = location.pathname === "/sign-in" ? location.hash.slice(1) : "";
  if (code) history.replaceState(null, "", "/sign-in");
  return code;
}

interface Props {
  hasSession: boolean;
  /** Why the present session is of no use. */
  refusal: Error | null;
  onSignedIn: () => Promise<unknown>;
}

export function SignIn({ hasSession, refusal, onSignedIn }: Props) {
  const { mutate, error, variables, isPending } = useMutation({ mutationFn: signIn, onSuccess: onSignedIn });
  const ways = useWaysIn();
  const hasProvider = ways.data?.oidc ?? false;
  const isByLink = variables !== undefined && "code" in variables;

  useEffect(() => {
    const followLink = () => {
      const code = takeCode();
      if (code) mutate({ code });
    };
    followLink();
    window.addEventListener("hashchange", followLink);
    return () => window.removeEventListener("hashchange", followLink);
  }, [mutate]);

  if (ways.isPending || (isPending && isByLink)) return <Loading />;
  // The printed link is the one people click again, and it is no fault that it is spent if they are still in.
  if (error && isByLink && hasSession) return <Redirect replace href="/" />;
  return (
    <Doorway title={t("entry.signInTitle")} hint={t(hasProvider ? "entry.organisationHint" : "entry.signInHint")}>
      {!hasSession && hasOwner() && (
        <div role="status">
          <Callout tone="warn">{t("entry.sessionEnded")}</Callout>
        </div>
      )}
      {hasProvider && <OrganisationSignIn />}
      <Form onSubmit={(values) => mutate({ token: values.text("token") })}>
        <TextField
          code
          required
          autoFocus={!hasProvider}
          type="password"
          name="token"
          label={t("entry.token")}
          hint={t("entry.tokenHint")}
        />
        {hasStatus(error, 401) ? (
          <div role="alert">
            <Callout tone="bad">
              <Remark text={t(isByLink ? "entry.badLink" : "entry.badToken")} />
            </Callout>
          </div>
        ) : (
          <Failure error={error ?? refusal} />
        )}
        <Button type="submit" variant={hasProvider ? "plain" : "primary"} busy={isPending}>
          {t("entry.signIn")}
        </Button>
      </Form>
    </Doorway>
  );
}
