import { parsePatch } from "diff";

export interface FileChange {
  path: string;
  /** What git says of the file, such as its old name, its mode or that it is binary, and then its hunks. */
  lines: string[];
}

const HEADER = "diff --git ";
const CUT_MARK = "[… truncated: ";
/** Lines of a header that tell a reader nothing. An `index` line does if it has the mode of a link or a submodule. */
const UNINFORMATIVE = /^(--- |\+\+\+ |index \S+( 100\d+)?$)/;

/** Whether the line stands for a part that the server has left out. A file's own lines start with a sign or a space. */
export const isCutMark = (line: string) => line.startsWith(CUT_MARK);
export const isCut = (patch: string) => patch.split("\n").some(isCutMark);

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
      const body = lines.findIndex((line) => /^(--- |@@)/.test(line) || isCutMark(line));
      const [file] = parsePatch([HEADER + header, ...(body < 0 ? lines : lines.slice(0, body))].join("\n"));
      const firstHunk = lines.findIndex((line) => line.startsWith("@@") || isCutMark(line));
      const isShown = (line: string, index: number) =>
        (firstHunk >= 0 && index >= firstHunk) || !UNINFORMATIVE.test(line);
      return { path: file?.newFileName?.replace(/^b\//, "") ?? header, lines: lines.filter(isShown) };
    });
}
