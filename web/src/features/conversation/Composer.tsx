/** Where a message is written. Shift+Tab changes the mode here and nowhere else, and Escape is the way out. */

import { t } from "i18next";
import { ArrowUp } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, type ReactNode, useEffect, useId, useRef } from "react";
import { useLocation } from "wouter";
import { useWorkspace } from "@/api/session";
import type { Mode } from "@/api/types";
import { IconButton } from "@/ui/Button";
import { isComposing } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { useKept } from "@/ui/kept";
import { Failure } from "@/ui/states";
import { attach, detach, keepFiles, useDraftFiles } from "./draftFiles";
import { AttachButton, FileChips } from "./FileChips";
import { pastedFiles, useDroppedFiles } from "./fileInput";
import { ModeMenu } from "./ModeMenu";
import { draftName, type Message, post, useOutboxRecovery, useReturned } from "./outbox";

interface Props {
  /** What is typed and attached survives a reload under this name. */
  draftKey: string;
  mode: Mode;
  onMode: (mode: Mode) => void;
  /** How long the conversation's log is. */
  seq?: number;
  onSend: (message: Pick<Message, "text" | "files">) => Promise<unknown>;
  /** Set while the text goes to a step and not to the conversation. The mode then has no bearing on it. */
  step?: { id: string; name: string; hasEnded: boolean };
  /** What stands above the box, given whether anything has been typed. */
  notice?: (hasText: boolean) => ReactNode;
  /** What stands in the toolbar after the mode. */
  children?: ReactNode;
}

export function Composer({ draftKey, mode, onMode, seq, onSend, step, notice, children }: Props) {
  const workspaceId = useWorkspace().id;
  const [path] = useLocation();
  const [text, setText] = useKept(draftName(draftKey));
  const files = useDraftFiles(draftKey);
  const error = useReturned(draftKey)?.error ?? null;
  useOutboxRecovery(draftKey, path);
  const frame = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const hintId = useId();
  const isUploading = files.some((it) => it.share !== undefined);
  const canSend = !!text.trim() && (step ? !step.hasEnded : !isUploading);

  const stepId = step?.id;
  useEffect(() => {
    if (stepId) box.current?.focus();
  }, [stepId]);

  const send = () => {
    if (!canSend) return;
    // A step takes no files, so those stay for the next message to the conversation.
    const message = { text, files: step ? [] : files.filter((it) => it.attachment) };
    if (!step) keepFiles(draftKey, []);
    post(draftKey, path, { ...message, afterSeq: seq }, () => onSend(message));
  };

  const addFiles = (added: File[]) => added.forEach((file) => attach(workspaceId, draftKey, file));
  const isDragging = useDroppedFiles(addFiles);
  const onPaste = (event: ClipboardEvent) => {
    const pasted = pastedFiles(event);
    if (pasted.length > 0) event.preventDefault();
    addFiles(pasted);
  };

  const onKeyDown = (event: KeyboardEvent) => {
    // The Enter that confirms an input method's text neither sends nor starts a line.
    if (isComposing(event)) return event.key === "Enter" && event.preventDefault();
    if (event.key === "Enter" && !event.shiftKey) send();
    else if (event.key === "Tab" && event.shiftKey && !step) onMode(mode === "plan" ? "agent" : "plan");
    else if (event.key === "Escape") frame.current?.focus();
    else return;
    event.preventDefault();
  };

  return (
    <div ref={frame} className="stack tight" tabIndex={-1}>
      <Failure error={error} />
      {notice?.(!!text.trim())}
      <div className="composer" data-mode={step ? "step" : mode} data-dragging={isDragging || undefined}>
        <FileChips files={files} onRemove={(file) => detach(workspaceId, draftKey, file)} />
        <textarea
          ref={box}
          dir="auto"
          rows={2}
          // Moving between tabs with the arrow keys must not end here.
          autoFocus={document.activeElement?.role !== "tab"}
          aria-label={step ? t("steer.label", { name: isolate(step.name) }) : t("composer.label")}
          aria-describedby={hintId}
          placeholder={step ? t("steer.placeholder") : t(`composer.placeholder.${mode}`)}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
          onPaste={onPaste}
        />
        <div className="row wrap" role="group" aria-label={t("composer.toolbar")}>
          {!step && <ModeMenu mode={mode} onChange={onMode} />}
          {children}
          <div className="row send-controls">
            {!step && <AttachButton onFiles={addFiles} />}
            <IconButton
              variant="primary"
              icon={ArrowUp}
              label={t(step ? "steer.send" : "composer.send")}
              disabled={!canSend}
              onClick={send}
            />
          </div>
        </div>
      </div>
      <p className="composer-hints" role="status">
        {step && files.length > 0 && t("attachments.notForSteps")}
        {!step && isUploading && t("attachments.stillUploading")}
        {!step && !isUploading && !text.trim() && files.some((it) => it.attachment) && t("attachments.needsText")}
      </p>
      <p id={hintId} className="composer-hints">
        {step ? (
          <span>{t("steer.hint")}</span>
        ) : (
          <>
            <span>
              <kbd>Shift+Tab</kbd> {t("composer.hintMode")}
            </span>{" "}
            <span>
              <kbd>/plan</kbd> {t("composer.hintPlan")}
            </span>
          </>
        )}{" "}
        <span>
          <kbd>Esc</kbd> {t("composer.hintLeave")}
        </span>
      </p>
      <span className="visually-hidden" role="status">
        {t("mode.current", { mode: t(`mode.${mode}`) })}
      </span>
    </div>
  );
}
