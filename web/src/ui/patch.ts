export interface FileChange {
  path: string;
  /** Its hunks, or for a file with none, such as a binary one, what git says of it. */
  lines: string[];
}

/** Git writes each byte of a name that is not ASCII as an octal escape. */
const unescape = (name: string) =>
  name.replace(/(\\[0-7]{3})+/g, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.split("\\").slice(1), (octal) => parseInt(octal, 8))),
  );

/** Splits the output of `git diff` by file. */
export function splitPatch(patch: string): FileChange[] {
  return patch
    .split(/^diff --git /m)
    .slice(1)
    .map((section) => {
      const [header = "", ...lines] = section.replace(/\n$/, "").split("\n");
      const path = unescape(/^.* "?b\/(.*?)"?$/.exec(header)?.[1] ?? header);
      return {
        path,
        lines: lines.slice(
          Math.max(
            0,
            lines.findIndex((line) => line.startsWith("@@")),
          ),
        ),
      };
    });
}
