import { parsePatch } from "diff";

export interface FileChange {
  path: string;
  /** Its hunks, or for a file with none, such as a binary one, what git says of it. */
  lines: string[];
}

const HEADER = "diff --git ";

/**
 * Splits the output of `git diff` by file. `parsePatch` reads each file's name, and is not given the hunks: it refuses
 * one that the server has cut short, and drops the function that each hunk's first line names.
 */
export function splitPatch(patch: string): FileChange[] {
  // Only a line feed ends a line of a patch. A file's own text may hold the other characters that `^` would follow.
  return `\n${patch.replace(/\n$/, "")}`
    .split(`\n${HEADER}`)
    .slice(1)
    .map((section) => {
      const [header = "", ...lines] = section.split("\n");
      const body = lines.findIndex((line) => /^(--- |@@)/.test(line));
      const [file] = parsePatch([HEADER + header, ...(body < 0 ? lines : lines.slice(0, body))].join("\n"));
      const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
      return { path: file?.newFileName?.replace(/^b\//, "") ?? header, lines: lines.slice(Math.max(firstHunk, 0)) };
    });
}
