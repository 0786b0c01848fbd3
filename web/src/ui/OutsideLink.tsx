import type { ReactNode } from "react";
import { isWebUrl } from "./address";

/** A link to an address that came from outside. With any scheme but `http` and `https`, it is only its text. */
export function OutsideLink({ url, children }: { url?: string | null; children: ReactNode }) {
  if (!isWebUrl(url)) return children;
  return (
    <a href={url} title={url} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}
