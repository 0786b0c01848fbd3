/** The files of a message that is being written. Their uploads go on when the person leaves the page. */

import { t } from "i18next";
import { MAX_ATTACHMENT_BYTES, MAX_ATTACHMENTS, upload } from "@/api/attachments";
import { ApiError, write } from "@/api/client";
import { randomId } from "@/api/intents";
import { Store, useStore } from "@/api/store";
import { keepJson, readKeptJson } from "@/api/tabStorage";
import type { Attachment } from "@/api/types";
import { formatSize } from "@/ui/format";
import { useKeptJson } from "@/ui/kept";

export interface DraftFile {
  id: string;
  name: string;
  size: number;
  attachment?: Attachment;
  /** Why it cannot be attached. */
  problem?: string;
}

interface Upload {
  share: number;
  stop: AbortController;
}

const NONE: DraftFile[] = [];

const uploads = new Store<ReadonlyMap<string, Upload>>(new Map());

/** Files go up one at a time, which leaves the browser's other connections to the page. */
let lastUpload = Promise.resolve();

function setUpload(id: string, state?: Upload) {
  const next = new Map(uploads.get());
  if (state) next.set(id, state);
  else next.delete(id);
  uploads.set(next);
}

const keptName = (draftKey: string) => `files:${draftKey}`;

export const readFiles = (draftKey: string) => readKeptJson<DraftFile[]>(keptName(draftKey)) ?? NONE;

export const keepFiles = (draftKey: string, files: DraftFile[]) =>
  keepJson(keptName(draftKey), files.length > 0 ? files : undefined);

/** `share` is there while a file is on its way. One that a reload has cut off has a problem instead. */
export function useDraftFiles(draftKey: string): (DraftFile & { share?: number })[] {
  const underWay = useStore(uploads);
  const [files = NONE] = useKeptJson<DraftFile[]>(keptName(draftKey));
  return files.map((file) => {
    if (file.attachment || file.problem) return file;
    const share = underWay.get(file.id)?.share;
    return share === undefined ? { ...file, problem: t("attachments.interrupted") } : { ...file, share };
  });
}

function problemWith(file: File, others: DraftFile[]) {
  if (file.size > MAX_ATTACHMENT_BYTES) return t("attachments.tooLarge", { limit: formatSize(MAX_ATTACHMENT_BYTES) });
  const isFull = others.filter((it) => !it.problem).length >= MAX_ATTACHMENTS;
  return isFull ? t("attachments.tooMany", { limit: MAX_ATTACHMENTS }) : undefined;
}

const wordsFor = (error: unknown) =>
  (error instanceof ApiError && (error.message || t(`problem.${error.code}`, { defaultValue: "" }))) ||
  t("problem.internal");

export function attach(workspaceId: string, draftKey: string, file: File) {
  const others = readFiles(draftKey);
  const [id, problem, stop] = [randomId(), problemWith(file, others), new AbortController()];
  if (!problem) setUpload(id, { share: 0, stop });
  keepFiles(draftKey, [...others, { id, name: file.name, size: file.size, problem }]);
  if (problem) return;

  lastUpload = lastUpload.then(async () => {
    const outcome = await upload(workspaceId, file, (share) => setUpload(id, { share, stop }), stop.signal).then(
      (attachment) => ({ attachment }),
      (error: unknown) => ({ problem: wordsFor(error) }),
    );
    keepFiles(
      draftKey,
      readFiles(draftKey).map((it) => (it.id === id ? { ...it, ...outcome } : it)),
    );
    setUpload(id, undefined);
  });
}

export function detach(workspaceId: string, draftKey: string, { id, attachment }: DraftFile) {
  uploads.get().get(id)?.stop.abort();
  keepFiles(
    draftKey,
    readFiles(draftKey).filter((it) => it.id !== id),
  );
  // If this fails, the server removes the file by itself after some days.
  if (attachment) write(workspaceId, "attachment.delete", { attachment_id: attachment.id }).catch(() => {});
}
