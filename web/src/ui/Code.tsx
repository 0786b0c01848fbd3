import { t } from "i18next";
import { Check, Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "./Button";
import { FieldGroup } from "./fields";
import { spellOut } from "./spelling";
import { showError } from "./Toast";

/** It may scroll, so the keyboard must be able to reach it. */
export function CodeBlock({ children, className = "" }: { children?: ReactNode; className?: string }) {
  return (
    <pre className={`code-block ${className}`} dir="ltr" tabIndex={0}>
      {children}
    </pre>
  );
}

/** For what a person approves: all of it, with nothing hidden. */
export function ExactCode({ text }: { text: string }) {
  return <CodeBlock className="exact">{spellOut(text)}</CodeBlock>;
}

export function CopyButton({ text }: { text: string }) {
  const [isCopied, setCopied] = useState(false);
  // A page that is served over plain HTTP has no clipboard.
  if (!navigator.clipboard) return null;
  return (
    <IconButton
      icon={isCopied ? Check : Copy}
      label={t(isCopied ? "common.copied" : "common.copy")}
      onClick={() => void navigator.clipboard.writeText(text).then(() => setCopied(true), showError)}
      onBlur={() => setCopied(false)}
    />
  );
}

/** A value that a person takes to another system. */
export function Copyable({ label, hint, text }: { label: string; hint?: string; text: string }) {
  return (
    <FieldGroup label={label} hint={hint}>
      <div className="row">
        <CodeBlock className="grow">{text}</CodeBlock>
        <CopyButton text={text} />
      </div>
    </FieldGroup>
  );
}
