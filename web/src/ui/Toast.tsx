/** Where a refusal shows when its button has no form or dialog around it. It covers nothing, and stays with its page. */

import { t } from "i18next";
import { X } from "lucide-react";
import { useEffect } from "react";
import { useLocation } from "wouter";
import { useWrite, type WriteOptions } from "@/api/hooks";
import { useStanding } from "@/api/lapse";
import { Store, useStore } from "@/api/store";
import type { Operation } from "@/api/types";
import { IconButton } from "./Button";
import { Failure } from "./states";

const lastError = new Store<Error | null>(null);

export const showError = (error: Error) => lastError.set(error);
const dismiss = () => lastError.set(null);

/** The options of a change that send its refusal here. */
export const IN_TOAST = { onStart: dismiss, onError: showError };

/** A change whose refusal is shown in a toast, until the next such change. */
export const useAction = <Name extends Operation>(name: Name, options?: WriteOptions<Name>) =>
  useWrite(name, { ...options, ...IN_TOAST });

export function Toast() {
  const error = useStanding(useStore(lastError));
  const [path] = useLocation();
  useEffect(() => dismiss, [path]);
  if (!error) return null;
  return (
    <div className="notice-bar row">
      <Failure error={error} />
      <IconButton icon={X} label={t("common.dismiss")} onClick={dismiss} />
    </div>
  );
}
