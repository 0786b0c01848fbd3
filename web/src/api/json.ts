/** JSON with its large integers intact. `JSON.parse` rounds those above 2^53, which would make one id another. */

/** Browsers that give a reviver the source of a value also have this. */
const { rawJSON } = JSON as { rawJSON?: (source: string) => unknown };

/** Most texts have no such number, and are parsed much faster without a reviver. */
const LARGE_NUMBER = /[:,[]\s*-?(\d{16}|[\d.]+e)/i;

/** `JSON.stringify` writes it as it came. It is a class because the cache takes plain objects apart and copies them. */
class ExactInteger {
  constructor(readonly source: string) {}

  toJSON() {
    return rawJSON?.(this.source);
  }
}

const isUnsafeInteger = (value: unknown) => Number.isInteger(value) && !Number.isSafeInteger(value);

/** For JSON of any shape, which is only shown. */
export function parseExactly(json: string): unknown {
  if (!LARGE_NUMBER.test(json)) return JSON.parse(json);
  return JSON.parse(json, (_, value: unknown, context?: { source?: string }) =>
    isUnsafeInteger(value) && context?.source ? new ExactInteger(context.source) : value,
  );
}

/** A reply or a stream's frame. Only a call's `arguments` are kept exact, since other fields' types promise numbers. */
export function parseReply(json: string): unknown {
  return LARGE_NUMBER.test(json) ? roundOutsideArguments(parseExactly(json)) : JSON.parse(json);
}

function roundOutsideArguments(value: unknown): unknown {
  if (value instanceof ExactInteger) return Number(value.source);
  if (Array.isArray(value)) return value.map(roundOutsideArguments);
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [name, name === "arguments" ? field : roundOutsideArguments(field)]),
  );
}

/** Whether it holds an integer that this browser could not keep exact. */
export function hasRoundedInteger(value: unknown): boolean {
  return value && typeof value === "object" ? Object.values(value).some(hasRoundedInteger) : isUnsafeInteger(value);
}
