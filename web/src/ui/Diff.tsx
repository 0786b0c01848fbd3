import { diffLines } from "diff";
import { t } from "i18next";
import { CodeBlock } from "./Code";
import { isCutMark } from "./patch";
import { spellOut } from "./spelling";

/** Comparing two texts that share little takes quadratic time, and shows nothing more. */
const MAX_EDITS = 500;

const linesOf = (text: string) => (text ? text.replace(/\n$/, "").split("\n") : []);

/** The lines of a unified diff from one text to another, with no hunk headers. */
export function compareTexts(before: string, after: string) {
  const changes = diffLines(before, after, { maxEditLength: MAX_EDITS, ignoreNewlineAtEof: true }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  return changes.flatMap(({ value, added, removed }) =>
    linesOf(value).map((line) => (added ? "+" : removed ? "-" : " ") + line),
  );
}

export function DiffLines({ lines }: { lines: string[] }) {
  return (
    <CodeBlock className="diff">
      {lines.map((written, index) => {
        if (isCutMark(written)) {
          return (
            <span key={index} className="cut" role="note" dir="auto">
              {t("changes.cutHere")}
            </span>
          );
        }
        // The carriage return that ends each line of a Windows file hides nothing.
        const line = spellOut(written.replace(/\r$/, ""));
        if (line.startsWith("+")) return <ins key={index}>{line}</ins>;
        if (line.startsWith("-")) return <del key={index}>{line}</del>;
        return (
          <span key={index} className={line.startsWith(" ") ? undefined : "hunk"}>
            {line}
          </span>
        );
      })}
    </CodeBlock>
  );
}

export function DiffCount({ lines }: { lines: string[] }) {
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return (
    <span className="figure small">
      <span className="toned" data-tone="good">
        +{count("+")}
      </span>{" "}
      <span className="toned" data-tone="bad">
        −{count("-")}
      </span>
    </span>
  );
}
