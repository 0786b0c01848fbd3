/** What a person is told when another admin has changed the same setting. */

import { t } from "i18next";
import { useState } from "react";
import { ApiError } from "@/api/client";
import { Conflict, useConfigure } from "@/api/configure";
import type { Change, Clash } from "@/api/rebase";
import type { Settings } from "@/api/types";
import { isolate } from "@/ui/format";
import { IN_TOAST } from "@/ui/Toast";

/** Gives a conflict a sentence for each thing that clashes. Any other error stays as it is. */
export function explained(error: Error) {
  if (!(error instanceof Conflict)) return error;
  const sentences = error.clashes.map((clash) => sentenceOf(clash, error.current));
  return new ApiError(error.status, error.code, [...sentences, t("conflict.notSaved")].join(" "));
}

function sentenceOf(clash: Clash, current: Settings) {
  if (clash.field === "guardrails") {
    return t("conflict.rule", { verdict: t(`guardrails.verdicts.${clash.theirs.verdict}`) });
  }
  if (clash.field === "prices") {
    const [model, price] = [isolate(clash.model), current.prices[clash.model]];
    if (!price) return t("conflict.noPrice", { model });
    return t("conflict.price", { model, input: price.input, output: price.output });
  }
  if (clash.field === "unlisted_commands") {
    return t("conflict.value", { value: t(`guardrails.verdicts.${current.unlisted_commands}`) });
  }
  return t("conflict.value", { value: String(current[clash.field] ?? t("common.none")) });
}

/** For a control that saves at once, and has no form in which to show a refusal. */
export const useConfigureAtOnce = () =>
  useConfigure({ ...IN_TOAST, onError: (error) => IN_TOAST.onError(explained(error)) });

/** For a dialog, whose change is made on the settings as they were when it opened, or at its last conflict. */
export function useConfigureInDialog(settings: Settings) {
  const [seen, setSeen] = useState(settings);
  const configure = useConfigure({ onError: (error) => error instanceof Conflict && setSeen(error.current) });
  return {
    isPending: configure.isPending,
    error: configure.error && explained(configure.error),
    save: (changeOf: (seen: Settings) => Change) => configure.mutateAsync({ seen, change: changeOf(seen) }),
  };
}
