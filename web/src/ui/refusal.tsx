/** Shows the server's refusal of one field of a request beside the control that it came from. */

import { t } from "i18next";
import { createContext, use, useEffect, useRef } from "react";
import { ApiError } from "@/api/client";
import { plainWords } from "./plainWords";
import { Remark } from "./Remark";
import { Callout } from "./states";

export const RefusalContext = createContext<ApiError | undefined>(undefined);

/** The error, if it is about one of these fields or a part of one, such as `allowed_hosts[2]`. */
export function refusalOf(error: Error | null | undefined, fields: readonly (string | undefined)[]) {
  if (!(error instanceof ApiError) || !error.field) return undefined;
  return fields.includes(error.field.split(/[.[]/)[0]) ? error : undefined;
}

export const useRefusal = (...fields: (string | undefined)[]) => refusalOf(use(RefusalContext), fields);

/** It goes last in a field or a fieldset. It moves the focus there, since a long form may have scrolled past it. */
export function Refusal({ id, error }: { id: string; error: ApiError }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    element.current?.parentElement?.querySelector<HTMLElement>("input, textarea, select")?.focus();
    element.current?.scrollIntoView({ block: "nearest" });
  }, [error]);
  return (
    <div ref={element} id={id} role="alert">
      <Callout tone="bad">
        <strong>{t("problem.invalid_field")}</strong>
        <Remark text={plainWords(error.message.replace(`${error.field}: `, ""))} />
      </Callout>
    </div>
  );
}
