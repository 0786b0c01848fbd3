/** Attachments that have been sent. An image is shown, and anything can be saved. None is ever opened as a page. */

import { useMutation } from "@tanstack/react-query";
import { t } from "i18next";
import { Download, ImageOff } from "lucide-react";
import { useCallback, useState } from "react";
import { readBytes, useBytes } from "@/api/attachments";
import { usePages } from "@/api/hooks";
import { useWorkspace } from "@/api/session";
import type { Attachment } from "@/api/types";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { formatSize, isolate } from "@/ui/format";
import { Section } from "@/ui/layout";
import { saveFile } from "@/ui/saveFile";
import { ShowMore } from "@/ui/ShowMore";
import { IN_TOAST } from "@/ui/Toast";

const PAGE = 20;

export function MessageAttachments({ attachments }: { attachments: Attachment[] }) {
  return (
    <ul className="message-files row wrap" aria-label={t("attachments.title")}>
      {attachments.map((it) => (
        <li key={it.id}>{it.kind === "image" ? <Thumbnail image={it} /> : <DownloadButton attachment={it} />}</li>
      ))}
    </ul>
  );
}

/** All of a conversation's, for its side panel. */
export function SpaceAttachments({ spaceId }: { spaceId: string }) {
  const pages = usePages("attachment.list", { space_id: spaceId, limit: PAGE }, { staleTime: 0 });
  if (!pages.data?.length) return null;
  return (
    <Section title={t("attachments.title")}>
      <ul className="stack tight">
        {pages.data.map((it) => (
          <li key={it.id}>
            <DownloadButton attachment={it} />
          </li>
        ))}
      </ul>
      <ShowMore pages={pages} />
    </Section>
  );
}

function DownloadButton({ attachment: { id, name, size } }: { attachment: Attachment }) {
  const workspaceId = useWorkspace().id;
  const download = useMutation({
    mutationFn: async () => saveFile(name, await readBytes(workspaceId, id)),
    onMutate: IN_TOAST.onStart,
    onError: IN_TOAST.onError,
  });
  return (
    <Button
      className="download"
      icon={Download}
      busy={download.isPending}
      title={t("attachments.download", { name: isolate(name) })}
      onClick={() => download.mutate()}
    >
      <bdi className="truncate">{name}</bdi> <span className="figure muted small">{formatSize(size)}</span>
    </Button>
  );
}

/** It has its size before the image has loaded, so that nothing under it moves. */
function Thumbnail({ image }: { image: Attachment }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button
        type="button"
        className="thumbnail"
        aria-label={image.name}
        title={image.name}
        onClick={() => setOpen(true)}
      >
        <Picture image={image} />
      </button>
      {isOpen && (
        <Dialog wide title={image.name} onClose={() => setOpen(false)}>
          <div className="full-picture">
            <Picture image={image} />
          </div>
          <div className="actions">
            <DownloadButton attachment={image} />
          </div>
        </Dialog>
      )}
    </>
  );
}

function Picture({ image }: { image: Attachment }) {
  const { data: bytes, isError } = useBytes(image.id);
  const [isBroken, setBroken] = useState(false);
  const show = useCallback(
    (element: HTMLImageElement) => {
      const url = (element.src = URL.createObjectURL(bytes!));
      return () => URL.revokeObjectURL(url);
    },
    [bytes],
  );
  if (isError || isBroken) return <ImageOff role="img" aria-label={t("attachments.notShown")} />;
  return bytes && <img ref={show} alt={image.name} onError={() => setBroken(true)} />;
}
