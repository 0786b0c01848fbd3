/** Text that a model is still writing. The stream places each piece by its offset in bytes of UTF-8. */

export interface Draft {
  text: string;
  /** Above zero if the beginning was written before this page was listening. */
  start: number;
  end: number;
}

const encoder = new TextEncoder();

export function extend(draft: Draft | undefined, offset: number, text: string): Draft {
  const end = offset + encoder.encode(text).length;
  if (!draft || offset < draft.start || offset > draft.end) return { text, start: offset, end };
  const kept =
    offset === draft.end
      ? draft.text
      : new TextDecoder().decode(encoder.encode(draft.text).subarray(0, offset - draft.start));
  return { text: kept + text, start: draft.start, end };
}
