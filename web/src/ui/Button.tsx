import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent } from "react";

interface Props extends ComponentProps<"button"> {
  variant?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
  /** Its action is under way. It ignores presses, but keeps the focus, which a disabled button would lose. */
  busy?: boolean;
}

export function Button({ variant = "plain", icon: Icon, busy, className = "", children, onClick, ...rest }: Props) {
  // The first click of a double one may have finished by the second, which is still no second wish.
  const press = (event: MouseEvent<HTMLButtonElement>) =>
    busy || (busy !== undefined && event.detail > 1) ? event.preventDefault() : onClick?.(event);
  return (
    <button
      type="button"
      className={`button ${variant} ${className}`}
      aria-disabled={busy || undefined}
      onClick={press}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, className = "", ...rest }: Props & { icon: LucideIcon; label: string }) {
  return <Button variant="quiet" className={`square ${className}`} aria-label={label} title={label} {...rest} />;
}
