/** A sentence with names between backticks, as the server writes them. */
export function Remark({ text, className = "" }: { text?: string | null; className?: string }) {
  if (!text) return null;
  return (
    <p className={`remark verbatim ${className}`} dir="auto">
      {text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </p>
  );
}
