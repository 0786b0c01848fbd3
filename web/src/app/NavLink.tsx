import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";

interface Props {
  href: string;
  icon: LucideIcon;
  label: string;
  children?: ReactNode;
}

export function NavLink({ href, icon: Icon, label, children }: Props) {
  const [path] = useLocation();
  const isCurrent = path === href || path.startsWith(`${href}/`);
  return (
    <Link className="nav-link" href={href} aria-current={isCurrent ? "page" : undefined}>
      <Icon />
      <bdi className="truncate" title={label}>
        {label}
      </bdi>
      <span className="grow" /> {children}
    </Link>
  );
}
