import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";
import { isComposing } from "@/ui/Form";
import "./flow.css";

/** The panel of the node that is chosen. The focus comes to it from many stops away, and goes back when it closes. */
export function NodePanel({ label, onClose, children }: { label: string; onClose: () => void; children: ReactNode }) {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    const origin = document.activeElement;
    panel.current?.focus();
    return () => {
      if (origin instanceof HTMLElement && document.activeElement === document.body)
        origin.focus({ preventScroll: true });
    };
  }, []);

  // An input method's Escape is its own, and so is that of a menu or a dialog, whose events React passes up to here.
  const closeOnEscape = (event: KeyboardEvent) => {
    if (event.key === "Escape" && !isComposing(event) && event.currentTarget.contains(event.target as Node)) onClose();
  };

  return (
    <aside
      ref={panel}
      className="side-panel inspector node-panel stack"
      aria-label={label}
      tabIndex={-1}
      onKeyDown={closeOnEscape}
    >
      {children}
    </aside>
  );
}
