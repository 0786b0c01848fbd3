/** Where a message is written. Shift+Tab changes the mode here and nowhere else, and Escape is the way out. */

import { t } from "i18next";
import { ArrowUp } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import { keep, readKept } from "@/api/tabStorage";
import type { Mode } from "@/api/types";
import { IconButton } from "@/ui/Button";
import { isComposing } from "@/ui/Form";
import { isolate } from "@/ui/format";
import { useKept } from "@/ui/kept";
import { Failure } from "@/ui/states";
import { ModeMenu } from "./ModeMenu";

interface Props {
  /** What is typed survives a reload under this name. */
  draftKey: string;
  mode: Mode;
  onMode: (mode: Mode) => void;
  onSend: (text: string) => Promise<unknown>;
  /** Set while the text goes to a step and not to the conversation. The mode then has no bearing on it. */
  step?: { id: string; name: string; hasEnded: boolean };
  /** What stands above the box, given whether anything has been typed. */
  notice?: (hasText: boolean) => ReactNode;
  /** What stands in the toolbar after the mode. */
  children?: ReactNode;
}

export function Composer({ draftKey, mode, onMode, onSend, step, notice, children }: Props) {
  const draftName = `draft:${draftKey}`;
  const [text, setText] = useKept(draftName);
  const [error, setError] = useState<Error | null>(null);
  const frame = useRef<HTMLDivElement>(null);
  const box = useRef<HTMLTextAreaElement>(null);
  const hintId = useId();
  const canSend = !!text.trim() && !step?.hasEnded;

  const stepId = step?.id;
  useEffect(() => {
    if (stepId) box.current?.focus();
  }, [stepId]);

  const send = () => {
    if (!canSend) return;
    setText("");
    setError(null);
    onSend(text).catch((error: Error) => {
      setError(error);
      const typedSince = readKept(draftName);
      keep(draftName, typedSince ? `${text}\n${typedSince}` : text);
    });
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
      <div className="composer" data-mode={step ? "step" : mode}>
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
        />
        <div className="row wrap" role="group" aria-label={t("composer.toolbar")}>
          {!step && <ModeMenu mode={mode} onChange={onMode} />}
          {children}
          <span className="grow" />
          <IconButton
            variant="primary"
            icon={ArrowUp}
            label={t(step ? "steer.send" : "composer.send")}
            disabled={!canSend}
            onClick={send}
          />
        </div>
      </div>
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
