/** The files of a draft, and the button that adds to them. */

import { t } from "i18next";
import { CircleAlert, FileText, Image, Paperclip, X } from "lucide-react";
import { useRef } from "react";
import { Meter } from "@/ui/Badge";
import { IconButton } from "@/ui/Button";
import { formatSize, isolate } from "@/ui/format";
import { Callout, Explanation } from "@/ui/states";
import type { DraftFile, useDraftFiles } from "./draftFiles";

interface Props {
  files: ReturnType<typeof useDraftFiles>;
  onRemove: (file: DraftFile) => void;
}

export function FileChips({ files, onRemove }: Props) {
  if (files.length === 0) return null;
  return (
    <div className="draft-files stack tight">
      <ul className="row wrap" aria-label={t("attachments.title")}>
        {files.map((file) => {
          const Icon = file.problem ? CircleAlert : file.attachment?.kind === "image" ? Image : FileText;
          const name = isolate(file.name);
          return (
            <li key={file.id} className="file-chip row" data-tone={file.problem ? "bad" : undefined}>
              <Icon />
              <bdi className="truncate" title={file.name}>
                {file.name}
              </bdi>
              <span className="figure muted small">{formatSize(file.size)}</span>
              {file.share !== undefined && <Meter label={t("attachments.uploading", { name })} share={file.share} />}
              <IconButton icon={X} label={t("attachments.remove", { name })} onClick={() => onRemove(file)} />
            </li>
          );
        })}
      </ul>
      {files.map(
        ({ id, name, problem }) =>
          problem && (
            <div key={id} role="alert">
              <Callout tone="bad">
                <strong>{t("attachments.refused", { name: isolate(name) })}</strong>
                <Explanation text={problem} />
              </Callout>
            </div>
          ),
      )}
    </div>
  );
}

export function AttachButton({ onFiles }: { onFiles: (files: File[]) => void }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton icon={Paperclip} label={t("attachments.add")} onClick={() => picker.current?.click()} />
      <input
        ref={picker}
        hidden
        multiple
        type="file"
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // Choosing the same file again must count as a change.
          target.value = "";
        }}
      />
    </>
  );
}
