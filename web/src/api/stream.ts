/** Server-sent events over `fetch`, because `EventSource` can set no header and gives up for good on a 502. */

import { createParser } from "eventsource-parser";
import { cache, noticeRefusal } from "./cache";
import { ApiError, isGone, send } from "./client";
import { parseReply } from "./json";
import { Store } from "./store";
import { isStreamingTab } from "./streamingTab";

/** The gateway sends a comment every 15 seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5_000;
const POLL_MS = 2_000;

/** How many streams have lost their connection. */
export const lostStreams = new Store(0);

interface Stream<Frame> {
  /** It is asked for each connection, so that one can resume after the last frame. */
  path: () => string;
  /** Gives the frames that are new. It stands in for the stream while another tab has the connections. */
  poll: () => Promise<Frame[]>;
  onOpen?: () => void;
  onFrames: (frames: Frame[]) => void;
  signal: AbortSignal;
}

/**
 * Follows a stream until the signal ends it, and connects again whenever the connection breaks. If what it follows is
 * gone, it stops, and gives the gateway's refusal. A hidden tab neither listens nor polls.
 */
export async function follow<Frame>(stream: Stream<Frame>) {
  let failures = 0;
  const recover = () => {
    if (failures > 0) lostStreams.set(lostStreams.get() - 1);
    failures = 0;
  };
  const onAnswer = () => {
    if (failures > 0) void cache.invalidateQueries();
    recover();
  };

  while (!stream.signal.aborted) {
    if (document.hidden) {
      await pause(LAST_RETRY_MS, stream.signal);
      continue;
    }
    const turn = untilHandover(stream.signal);
    const error = await (isStreamingTab.get() ? listen : poll)(stream, turn.signal, onAnswer).catch(
      (error: unknown) => error,
    );
    const wasInterrupted = turn.signal.aborted;
    turn.abort();
    noticeRefusal(error);
    if (isGone(error)) {
      recover();
      return error as ApiError;
    }
    if (wasInterrupted) continue;
    if (failures++ === 0) lostStreams.set(lostStreams.get() + 1);
    const backOff = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LAST_RETRY_MS);
    await pause(Math.max(backOff, error instanceof ApiError ? error.retryAfterMs : 0), stream.signal);
  }
  recover();
}

/** Aborts when this tab is hidden, or gains or loses the right to stream. */
function untilHandover(stop: AbortSignal) {
  const turn = new AbortController();
  const end = () => turn.abort();
  stop.addEventListener("abort", end, { signal: turn.signal });
  document.addEventListener("visibilitychange", end, { signal: turn.signal });
  turn.signal.addEventListener("abort", isStreamingTab.subscribe(end));
  return turn;
}

/** Reads one connection to its end. */
async function listen<Frame>(stream: Stream<Frame>, stop: AbortSignal, onAnswer: () => void) {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  let watchdog = setTimeout(hangUp, SILENCE_MS);

  try {
    const response = await send(stream.path(), { signal: AbortSignal.any([stop, connection.signal]) });
    const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
    onAnswer();
    stream.onOpen?.();
    const frames: Frame[] = [];
    const parser = createParser({ onEvent: ({ data }) => frames.push(parseReply(data) as Frame) });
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

async function poll<Frame>(stream: Stream<Frame>, stop: AbortSignal, onAnswer: () => void) {
  while (!stop.aborted) {
    const frames = await stream.poll();
    onAnswer();
    if (frames.length > 0) stream.onFrames(frames);
    await pause(POLL_MS, stop);
  }
}

/** Waits, but no longer than until trying again looks worthwhile. */
function pause(ms: number, stop: AbortSignal) {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(ms)]);
  return new Promise((resume) => {
    if (signal.aborted) resume(undefined);
    signal.addEventListener("abort", resume);
    window.addEventListener("online", resume, { signal });
    document.addEventListener("visibilitychange", resume, { signal });
  });
}
