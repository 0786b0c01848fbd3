import { spellOutProse } from "./spelling";

/** Sentences that a person approves. They are not read as Markdown, which leaves parts of its source out. */
export function ExactText({ text }: { text: string }) {
  return (
    <p className="prose verbatim" dir="auto">
      {spellOutProse(text)}
    </p>
  );
}
