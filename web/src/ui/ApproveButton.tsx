/** The button that lets something happen. A press that was aimed at whatever stood in its place before does nothing. */

import { t } from "i18next";
import { type ComponentProps, type MouseEvent, useLayoutEffect, useRef, useState } from "react";
import { Button } from "./Button";

/** How long it is inactive after it has appeared or moved, or has come to stand for something else. */
const SETTLING_MS = 1000;
/** A smaller move cannot bring it under a pointer that was aimed at another button. */
const SHIFT_PX = 12;

interface Props extends ComponentProps<typeof Button> {
  /** Names exactly what a press approves, such as a request's id, or a plan's id and revision. */
  subject: string;
}

export function ApproveButton({ subject, busy, onClick, variant = "primary", ...rest }: Props) {
  const { button, isSettled, hasJustMoved } = useSettling(subject);
  const [wasTooSoon, setTooSoon] = useState(false);

  const press = (event: MouseEvent<HTMLButtonElement>) => {
    const isTooSoon = !isSettled || hasJustMoved();
    const isSecondClick = event.detail > 1;
    setTooSoon(isTooSoon);
    if (isTooSoon || isSecondClick) event.preventDefault();
    else onClick?.(event);
  };

  return (
    <span className="approve" data-settling={!isSettled || undefined}>
      <Button
        ref={button}
        variant={variant}
        busy={busy}
        aria-disabled={busy || !isSettled || undefined}
        onClick={press}
        onBlur={() => setTooSoon(false)}
        {...rest}
      />
      {wasTooSoon && (
        <span className="popup too-soon" role="alert">
          {t("request.tooSoon")}
        </span>
      )}
    </span>
  );
}

function useSettling(subject: string) {
  const button = useRef<HTMLButtonElement>(null);
  const checkPlace = useRef<() => boolean>(() => false);
  const [settledSubject, setSettledSubject] = useState<string>();

  useLayoutEffect(() => {
    const hasShifted = watchPlace(button.current!);
    let timer: number | undefined;
    const startAgain = () => {
      setSettledSubject(undefined);
      clearTimeout(timer);
      timer = window.setTimeout(() => setSettledSubject(subject), SETTLING_MS);
    };
    checkPlace.current = () => {
      const hasMoved = hasShifted();
      if (hasMoved) startAgain();
      return hasMoved;
    };
    // No event tells an element that something above it has grown or gone.
    let frame = requestAnimationFrame(function look() {
      checkPlace.current();
      frame = requestAnimationFrame(look);
    });
    startAgain();
    return () => {
      clearTimeout(timer);
      cancelAnimationFrame(frame);
    };
  }, [subject]);

  return { button, isSettled: settledSubject === subject, hasJustMoved: () => checkPlace.current() };
}

/** Returns a test of whether the page has moved the element since it last said so. Scrolling alone is the person's own doing. */
function watchPlace(element: HTMLElement) {
  const measure = () => {
    const { right, top } = element.getBoundingClientRect();
    let [scrolled, contents] = [0, 0];
    for (let parent = element.parentElement; parent; parent = parent.parentElement) {
      scrolled += parent.scrollTop;
      contents += parent.scrollHeight;
    }
    return { right, top, scrolled, contents };
  };
  let last = measure();
  let anchor = last;
  return () => {
    const now = measure();
    if (now.scrolled !== last.scrolled && now.contents === last.contents) anchor = now;
    last = now;
    const hasShifted =
      Math.abs(now.top - anchor.top) > SHIFT_PX || Math.abs(now.right - anchor.right) > element.offsetWidth / 2;
    if (hasShifted) anchor = now;
    return hasShifted;
  };
}
