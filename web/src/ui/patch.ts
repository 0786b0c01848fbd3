export interface FileChange {
  path: string;
  /** Its hunks, or for a file with none, such as a binary one, what git says of it. */
  lines: string[];
}

/** Git quotes a name that has unusual characters, and then writes each byte that is not ASCII as an octal escape. */
function unquote(name: string) {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(
      /\\(["\\])|(?:\\[0-7]{3})+/g,
      (run, escaped?: string) =>
        escaped ?? new TextDecoder().decode(Uint8Array.from(run.split("\\").slice(1), (octal) => parseInt(octal, 8))),
    );
}

/**
 * A name may hold spaces and even ` b/`, so the header cannot be cut at a separator. A file that was renamed or copied
 * has its new name on a line of its own. For any other, the header is `a/NAME b/NAME`, whose halves are equally long.
 */
function pathOf(header: string, preamble: string[]) {
  const newName = preamble.map((line) => /^(?:rename|copy) to (.*)/s.exec(line)?.[1]).find(Boolean);
  return newName ? unquote(newName) : unquote(header.slice((header.length + 1) / 2)).replace(/^b\//, "");
}

/** Splits the output of `git diff` by file. */
export function splitPatch(patch: string): FileChange[] {
  // Only a line feed ends a line of a patch. A file's own text may hold the other characters that `^` would follow.
  return `\n${patch.replace(/\n$/, "")}`
    .split("\ndiff --git ")
    .slice(1)
    .map((section) => {
      const [header = "", ...lines] = section.split("\n");
      const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
      if (firstHunk < 0) return { path: pathOf(header, lines), lines };
      return { path: pathOf(header, lines.slice(0, firstHunk)), lines: lines.slice(firstHunk) };
    });
}
