/** The rules that every change follows, whichever page makes it. */

import { type MutateOptions, useMutation, type UseMutationOptions } from "@tanstack/react-query";
import { useRef } from "react";
import { noticeRefusal, refreshAfter } from "./cache";
import { watchRefusal } from "./lapse";
import type { Operation } from "./types";

/**
 * A change stays pending until what it affects has been read again, so nothing stale shows in between. Asking for
 * the same one meanwhile, by a second click or a second Enter, joins the first.
 */
export function useChange<Reply, Request>(name: Operation, options: UseMutationOptions<Reply, Error, Request>) {
  const mutation = useMutation<Reply, Error, Request>({
    ...options,
    mutationKey: [name],
    onError: (error, request, ...rest) => {
      noticeRefusal(error);
      watchRefusal(error, request);
      return options.onError?.(error, request, ...rest);
    },
    // A refusal often means that what is shown is out of date.
    onSettled: (_, error) => (error ? void refreshAfter(name) : refreshAfter(name)),
  });

  // `isPending` comes only with the next drawing, which a quick second press does not wait for.
  const pending = useRef<{ json: string; reply: Promise<Reply> }>(undefined);
  const mutateAsync = (request: Request, then?: MutateOptions<Reply, Error, Request>) => {
    const json = JSON.stringify(request);
    if (pending.current?.json === json) return pending.current.reply;
    const reply: Promise<Reply> = mutation.mutateAsync(request, then).finally(() => {
      if (pending.current?.reply === reply) pending.current = undefined;
    });
    pending.current = { json, reply };
    return reply;
  };
  // The refusal is in `error`.
  const mutate: (...args: Parameters<typeof mutateAsync>) => void = (...args) =>
    void mutateAsync(...args).catch(() => {});

  return { ...mutation, mutate, mutateAsync };
}
