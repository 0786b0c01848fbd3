/** Where a refusal shows when its button has no form or dialog around it. */

import { t } from "i18next";
import { X } from "lucide-react";
import { useWrite, type WriteOptions } from "@/api/hooks";
import { Store, useStore } from "@/api/store";
import type { Operation } from "@/api/types";
import { IconButton } from "./Button";
import { Failure } from "./states";

const lastError = new Store<Error | null>(null);

export const showError = (error: Error) => lastError.set(error);

/** A change whose refusal is shown in a toast. */
export const useAction = <Name extends Operation>(name: Name, options?: WriteOptions) =>
  useWrite(name, { ...options, onError: showError });

export function Toast() {
  const error = useStore(lastError);
  if (!error) return null;
  return (
    <div className="toasts">
      <div className="popup row">
        <Failure error={error} />
        <IconButton icon={X} label={t("common.dismiss")} onClick={() => lastError.set(null)} />
      </div>
    </div>
  );
}
