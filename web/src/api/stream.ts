/** Server-sent events over `fetch`, because `EventSource` can set no header and gives up for good on a 502. */

import { createParser } from "eventsource-parser";
import { cache, noticeRefusal } from "./cache";
import { ApiError, isGone, send } from "./client";
import { Store } from "./store";

/** The gateway sends a comment every 15 seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5_000;

/** How many streams have lost their connection. */
export const lostStreams = new Store(0);

interface Stream<Frame> {
  path: string;
  /** The id of the last frame that the caller has. */
  after?: string;
  onFrames: (frames: Frame[]) => void;
  signal: AbortSignal;
}

/**
 * Follows a stream until the signal ends it, resuming after the last frame whenever the connection breaks. If what it
 * follows is gone, it stops, and gives the gateway's refusal.
 */
export async function follow<Frame>(stream: Stream<Frame>) {
  const cursor = { after: stream.after };
  let failures = 0;
  const recover = () => {
    if (failures > 0) lostStreams.set(lostStreams.get() - 1);
    failures = 0;
  };
  const onOpen = () => {
    if (failures > 0) void cache.invalidateQueries();
    recover();
  };

  while (!stream.signal.aborted) {
    // A browser has six HTTP/1.1 connections to a host for all of its tabs, so a hidden tab gives its own up.
    if (document.hidden) {
      await pause(LAST_RETRY_MS, stream.signal);
      continue;
    }
    const error = await listen(stream, cursor, onOpen).catch((error: unknown) => error);
    noticeRefusal(error);
    if (isGone(error)) {
      recover();
      return error as ApiError;
    }
    if (stream.signal.aborted || document.hidden) continue;
    if (failures++ === 0) lostStreams.set(lostStreams.get() + 1);
    const backOff = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LAST_RETRY_MS);
    await pause(Math.max(backOff, error instanceof ApiError ? error.retryAfterMs : 0), stream.signal);
  }
  recover();
}

/** Reads one connection to its end, and moves the cursor along. */
async function listen<Frame>(stream: Stream<Frame>, cursor: { after?: string }, onOpen: () => void) {
  const connection = new AbortController();
  const signal = AbortSignal.any([stream.signal, connection.signal]);
  const hangUp = () => connection.abort();
  document.addEventListener("visibilitychange", hangUp, { signal });
  let watchdog = setTimeout(hangUp, SILENCE_MS);

  try {
    const response = await send(stream.path + (cursor.after ? `?after=${cursor.after}` : ""), { signal });
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    onOpen();
    const frames: Frame[] = [];
    const parser = createParser({
      onEvent({ id, data }) {
        frames.push(JSON.parse(data) as Frame);
        cursor.after = id ?? cursor.after;
      },
    });
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE_MS);
      parser.feed(chunk.value);
      if (frames.length > 0) stream.onFrames(frames.splice(0));
    }
  } finally {
    clearTimeout(watchdog);
    hangUp();
  }
}

/** Waits, but no longer than until trying again looks worthwhile. */
function pause(ms: number, stop: AbortSignal) {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(ms)]);
  return new Promise((resume) => {
    signal.addEventListener("abort", resume);
    window.addEventListener("online", resume, { signal });
    document.addEventListener("visibilitychange", resume, { signal });
  });
}
