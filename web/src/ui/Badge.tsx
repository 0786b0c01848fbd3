import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export type Tone = "neutral" | "accent" | "good" | "busy" | "warn" | "bad" | "violet";

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, children }: Props) {
  return (
    <span className="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export function Meter({ label, share, tone = "accent" }: { label: string; share: number; tone?: Tone }) {
  const percent = Math.round(Math.min(share || 0, 1) * 100);
  return (
    <div className="meter" data-tone={tone} role="progressbar" aria-label={label} aria-valuenow={percent}>
      <span style={{ width: `${percent}%` }} />
    </div>
  );
}
