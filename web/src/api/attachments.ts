/** The bytes of attachments, on their way up and down. */

import { useQuery } from "@tanstack/react-query";
import { noticeRefusal } from "./cache";
import { API_ROOT, ApiError, CSRF_HEADER, refusalFrom, send } from "./client";
import { useWorkspace } from "./session";
import type { Attachment } from "./types";

export const MAX_ATTACHMENT_BYTES = 32 * 2 ** 20;
export const MAX_ATTACHMENTS = 20;

/** It uses `XMLHttpRequest`, because `fetch` tells of an upload's progress only over HTTP/2. */
export function upload(workspaceId: string, file: File, onProgress: (share: number) => void, signal: AbortSignal) {
  return new Promise<Attachment>((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open(
      "POST",
      `${API_ROOT}workspaces/${workspaceId}/attachments?${new URLSearchParams({ name: file.name })}`,
    );
    request.setRequestHeader(CSRF_HEADER, "1");
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = request.onabort = () => reject(new ApiError(0, "unreachable"));
    request.onload = () => {
      if (request.status < 300 && request.response) return resolve(request.response as Attachment);
      const refusal = refusalFrom(request.status, (request.response as object | null) ?? {});
      noticeRefusal(refusal);
      reject(refusal);
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/** The bytes have no type that a browser would run, even if someone opens their address in a tab. */
export async function readBytes(workspaceId: string, attachmentId: string, signal?: AbortSignal) {
  const response = await send(`workspaces/${workspaceId}/attachments/${encodeURIComponent(attachmentId)}`, { signal });
  return new Blob([await response.blob()], { type: "application/octet-stream" });
}

export function useBytes(attachmentId: string) {
  const workspaceId = useWorkspace().id;
  return useQuery({
    queryKey: ["bytes", workspaceId, attachmentId],
    queryFn: ({ signal }) => readBytes(workspaceId, attachmentId, signal),
    staleTime: "static",
  });
}
