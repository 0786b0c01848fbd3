/** Where a message is written. Shift+Tab changes the mode here and nowhere else, and Escape is the way out. */

import { t } from "i18next";
import { ArrowUp } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from "react";
import type { Mode } from "@/api/types";
import { IconButton } from "@/ui/Button";
import { isComposing } from "@/ui/Form";
import { Failure } from "@/ui/states";
import { ModeMenu } from "./ModeMenu";

interface Props {
  /** What is typed survives a reload under this name. */
  draftKey: string;
  mode: Mode;
  onMode: (mode: Mode) => void;
  onSend: (text: string) => Promise<unknown>;
  /** What stands in the toolbar after the mode. */
  children?: ReactNode;
}

export function Composer({ draftKey, mode, onMode, onSend, children }: Props) {
  const [text, setText] = useDraft(draftKey);
  const [error, setError] = useState<Error | null>(null);
  const frame = useRef<HTMLDivElement>(null);
  const hintId = useId();

  const send = () => {
    if (!text.trim()) return;
    setText("");
    setError(null);
    onSend(text).catch((error: Error) => {
      setError(error);
      setText((typedSince) => (typedSince ? `${text}\n${typedSince}` : text));
    });
  };

  const onKeyDown = (event: KeyboardEvent) => {
    // The Enter that confirms an input method's text neither sends nor starts a line.
    if (isComposing(event)) return event.key === "Enter" && event.preventDefault();
    if (event.key === "Enter" && !event.shiftKey) send();
    else if (event.key === "Tab" && event.shiftKey) onMode(mode === "plan" ? "agent" : "plan");
    else if (event.key === "Escape") frame.current?.focus();
    else return;
    event.preventDefault();
  };

  return (
    <div ref={frame} className="stack tight" tabIndex={-1}>
      <Failure error={error} />
      <div className="composer" data-mode={mode}>
        <textarea
          dir="auto"
          rows={2}
          // Moving between tabs with the arrow keys must not end here.
          autoFocus={document.activeElement?.role !== "tab"}
          aria-label={t("composer.label")}
          aria-describedby={hintId}
          placeholder={t(`composer.placeholder.${mode}`)}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <div className="row wrap" role="group" aria-label={t("composer.toolbar")}>
          <ModeMenu mode={mode} onChange={onMode} />
          {children}
          <span className="grow" />
          <IconButton
            variant="primary"
            icon={ArrowUp}
            label={t("composer.send")}
            disabled={!text.trim()}
            onClick={send}
          />
        </div>
      </div>
      <p id={hintId} className="composer-hints">
        <span>
          <kbd>Shift+Tab</kbd> {t("composer.hintMode")}
        </span>{" "}
        <span>
          <kbd>/plan</kbd> {t("composer.hintPlan")}
        </span>{" "}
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

function useDraft(key: string) {
  const name = `draft:${key}`;
  const [text, setText] = useState(() => sessionStorage.getItem(name) ?? "");
  useEffect(() => {
    if (text) sessionStorage.setItem(name, text);
    else sessionStorage.removeItem(name);
  }, [name, text]);
  return [text, setText] as const;
}
