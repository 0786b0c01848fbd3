/** A message is kept from the moment that it leaves its box until the server has it. Otherwise it goes back there. */

import { useEffect } from "react";
import { Unanswered } from "@/api/client";
import { randomId } from "@/api/intents";
import { Store, useStore } from "@/api/store";
import { keep, keepJson, readKept, readKeptJson } from "@/api/tabStorage";
import { type DraftFile, keepFiles, readFiles } from "./draftFiles";

export interface Message {
  id: string;
  text: string;
  files: DraftFile[];
  /** How long its conversation's log was when it was sent. */
  afterSeq?: number;
}

export interface Returned {
  message: Message;
  error: Error;
  /** The page of its composer. */
  path: string;
}

/** For each draft, the last message that has come back to it. */
export const returned = new Store<ReadonlyMap<string, Returned>>(new Map());

/** The messages that this load of the page is sending. */
const underWay = new Set<string>();

export const draftName = (draftKey: string) => `draft:${draftKey}`;
const outboxName = (draftKey: string) => `outbox:${draftKey}`;
const readOutbox = (draftKey: string) => readKeptJson<Message[]>(outboxName(draftKey)) ?? [];

export const hasDraft = (draftKey: string) => !!readKept(draftName(draftKey)).trim() || readFiles(draftKey).length > 0;

/** The request that sends a message to a conversation. */
export const requestFor = (spaceId: string, { text, files }: Pick<Message, "text" | "files">) => ({
  space_id: spaceId,
  text,
  attachment_ids: files.length > 0 ? files.map((it) => it.attachment!.id) : undefined,
});

export function setReturned(draftKey: string, next?: Returned) {
  const all = new Map(returned.get());
  if (next) all.set(draftKey, next);
  else all.delete(draftKey);
  returned.set(all);
}

/** Returns false if it was not there, as when the tab has gone to someone else. */
function takeOut(draftKey: string, message: Message) {
  const all = readOutbox(draftKey);
  const others = all.filter((it) => it.id !== message.id);
  keepJson(outboxName(draftKey), others.length > 0 ? others : undefined);
  return others.length < all.length;
}

function giveBack(draftKey: string, it: Returned) {
  if (!takeOut(draftKey, it.message)) return;
  keep(draftName(draftKey), [it.message.text, readKept(draftName(draftKey))].filter(Boolean).join("\n"));
  keepFiles(draftKey, [...it.message.files, ...readFiles(draftKey)]);
  setReturned(draftKey, it);
}

export function post(draftKey: string, path: string, content: Omit<Message, "id">, send: () => Promise<unknown>) {
  const message = { ...content, id: randomId() };
  underWay.add(message.id);
  keepJson(outboxName(draftKey), [...readOutbox(draftKey), message]);
  keep(draftName(draftKey), "");
  setReturned(draftKey, undefined);
  void send()
    .then(
      () => takeOut(draftKey, message),
      (error: Error) => giveBack(draftKey, { message, error, path }),
    )
    .finally(() => underWay.delete(message.id));
}

/** A message that came back for want of an answer has turned out to be delivered. What was typed since stays. */
export function markDelivered(draftKey: string, { text, files }: Message) {
  const draft = readKept(draftName(draftKey));
  if (`${draft}\n`.startsWith(`${text}\n`)) keep(draftName(draftKey), draft.slice(text.length + 1));
  keepFiles(
    draftKey,
    readFiles(draftKey).filter(({ id }) => files.every((it) => it.id !== id)),
  );
  setReturned(draftKey, undefined);
}

export const useReturned = (draftKey: string) => useStore(returned).get(draftKey);

/** Gives back what was on its way when the page was loaded anew. */
export function useOutboxRecovery(draftKey: string, path: string) {
  useEffect(() => {
    const orphans = readOutbox(draftKey).filter((it) => !underWay.has(it.id));
    for (const message of orphans.toReversed()) giveBack(draftKey, { message, error: new Unanswered(), path });
  }, [draftKey, path]);
}
