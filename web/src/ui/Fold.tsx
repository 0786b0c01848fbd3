import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

/** A line that opens. What is inside is not drawn until then. */
export function Fold({ summary, open, children }: { summary: ReactNode; open?: boolean; children: ReactNode }) {
  const [isOpen, setOpen] = useState(open ?? false);
  return (
    <div className="fold">
      <button type="button" className="fold-toggle" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight className="mirrored" />
        {summary}
      </button>
      {isOpen && <div className="fold-body">{children}</div>}
    </div>
  );
}
