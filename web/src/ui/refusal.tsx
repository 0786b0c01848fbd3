/** Shows the server's refusal of one field of a request beside the control that it came from. */

import { t } from "i18next";
import { createContext, use, useEffect, useRef } from "react";
import { ApiError } from "@/api/client";
import { lapse, useStanding } from "@/api/lapse";
import { Callout, Explanation } from "./states";

interface Placed {
  error: ApiError;
  /** The field whose control shows it. */
  field: string;
}

export const RefusalContext = createContext<Placed | undefined>(undefined);

/** Places an error at the narrowest of these fields that it is about, or about a part of, as `allowed_hosts[2]` is. */
export function refusalOf(error: Error | null | undefined, fields: readonly string[]): Placed | undefined {
  if (!(error instanceof ApiError) || !error.field) return undefined;
  const path = `${error.field.replaceAll("[", ".")}.`;
  const [field] = fields.filter((it) => path.startsWith(`${it}.`)).sort((a, b) => b.length - a.length);
  return field === undefined ? undefined : { error, field };
}

export function useRefusal(...fields: (string | undefined)[]) {
  const refusal = use(RefusalContext);
  return useStanding(refusal && fields.includes(refusal.field) ? refusal.error : undefined) ?? undefined;
}

/** It goes last in a field or a fieldset. It moves the focus there, since a long form may have scrolled past it. */
export function Refusal({ id, error }: { id: string; error: ApiError }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const field = element.current?.parentElement;
    field?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    element.current?.scrollIntoView({ block: "nearest" });
    // The refusal was of the value that the field had. It goes once React has handled the edit.
    const onEdit = ({ target }: Event) => {
      if (field?.contains(target as Node)) setTimeout(() => lapse(error));
    };
    document.addEventListener("input", onEdit);
    return () => document.removeEventListener("input", onEdit);
  }, [error]);
  return (
    <div ref={element} id={id} role="alert">
      <Callout tone="bad">
        <strong>{t("problem.invalid_field")}</strong>
        <Explanation text={error.message.replace(`${error.field}: `, "")} />
      </Callout>
    </div>
  );
}
