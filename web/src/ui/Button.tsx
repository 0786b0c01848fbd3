import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface Props extends ComponentProps<"button"> {
  variant?: "plain" | "primary" | "quiet" | "danger";
  icon?: LucideIcon;
  /** Its action is under way. It ignores presses, but keeps the focus, which a disabled button would lose. */
  busy?: boolean;
}

export function Button({ variant = "plain", icon: Icon, busy, className = "", children, onClick, ...rest }: Props) {
  return (
    <button
      type="button"
      className={`button ${variant} ${className}`}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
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
