import type { ReactNode } from "react";
import { Link } from "wouter";
import { Callout } from "./states";

/** Something that needs a person's look, with the way to it. */
export function LinkNotice({ href, action, children }: { href: string; action: string; children: ReactNode }) {
  return (
    <div className="link-notice" role="status">
      <Callout tone="warn">
        <div className="row wrap">
          <p>{children}</p>
          <Link className="button" href={href}>
            {action}
          </Link>
        </div>
      </Callout>
    </div>
  );
}
