/** A space's log as a hook: its end, then its stream, and its earlier parts when they are asked for. */

import { useEffect, useEffectEvent, useState } from "react";
import { noticeRefusal, refreshSoon } from "./cache";
import { read } from "./client";
import { EMPTY_LOG, fold, foldEnd, type Log } from "./log";
import { cutRuns, type Earlier } from "./prelude";
import { outdatedBy } from "./refreshes";
import { useWorkspace } from "./session";
import { follow } from "./stream";
import type { Frame, Logged } from "./types";

/** A few screens of conversation. */
const OPENING_EVENTS = 200;
const EARLIER_EVENTS = 500;

const newborn = new Set<string>();

/** Says that this page has just made a space. It has no history then, and all that happens in it is news. */
export const markNewborn = (spaceId: string) => newborn.add(spaceId);

export interface SpaceLog extends Log {
  /** Reads the page before what is held, or as many as it takes to come to an event that is wanted. */
  readEarlier: (isWanted?: (event: Logged) => boolean) => Promise<void>;
}

/** `onNews` hears of what arrives while the space is open, and never of its history. */
export function useSpaceLog(spaceId: string, onNews: (event: Logged) => void) {
  const workspaceId = useWorkspace().id;
  const [state, setState] = useState<{ data?: SpaceLog; error: Error | null }>({ error: null });
  const [attempt, setAttempt] = useState(0);
  const tell = useEffectEvent(onNews);

  useEffect(() => {
    const stop = new AbortController();
    const reader = new LogReader(workspaceId, spaceId, stop.signal, (data) => setState({ data, error: null }));
    reader
      .watch((event) => tell(event))
      .catch((error: Error) => {
        noticeRefusal(error);
        if (!stop.signal.aborted) setState({ error });
      });
    return () => stop.abort();
  }, [workspaceId, spaceId, attempt]);

  return { ...state, refetch: () => setAttempt(attempt + 1) };
}

const beginsLog = ([first]: Logged[]) => !first || first.seq === 1 || first.type === "log_expired";

class LogReader {
  private log = EMPTY_LOG;
  /** All that has been read, in order. An earlier page is folded together with it. */
  private events: Logged[] = [];
  private earlier: Earlier = { runs: [], plans: [], requests: [] };
  /** Pages are read one after another, so that none is read twice. */
  private lastReading: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly workspaceId: string,
    private readonly spaceId: string,
    private readonly signal: AbortSignal,
    private readonly onChange: (log: SpaceLog) => void,
  ) {}

  async watch(onNews: (event: Logged) => void) {
    if (!newborn.has(this.spaceId)) await this.readEnd();
    this.show(this.log);
    // The space may have been cached from an earlier visit, and have changed since.
    refreshSoon("space.get", "plan.get");
    const space = `workspaces/${this.workspaceId}/spaces/${encodeURIComponent(this.spaceId)}`;
    const refusal = await follow<Frame>({
      path: () => `${space}/events?after=${this.log.seq}`,
      poll: () => this.readEvents({ after: this.log.seq }),
      signal: this.signal,
      onFrames: (frames) => {
        newborn.delete(this.spaceId);
        const news = frames.filter((frame) => "seq" in frame).filter((it) => it.seq > this.log.seq);
        this.events.push(...news);
        this.show(fold(this.log, frames));
        refreshSoon(...outdatedBy(news, "own"));
        news.forEach(onNews);
      },
    });
    if (!refusal) return;
    refreshSoon("space.list");
    throw refusal;
  }

  private show(log: Log) {
    this.log = log;
    if (!this.signal.aborted) this.onChange({ ...log, readEarlier: this.readEarlier });
  }

  private async readEvents(range: { after?: number; last?: number; before?: number }) {
    return (await read(this.workspaceId, "space.events", { space_id: this.spaceId, ...range }, this.signal)).items;
  }

  private async readEnd() {
    const [state, events] = await Promise.all([
      read(this.workspaceId, "space.state", { space_id: this.spaceId }, this.signal),
      this.readEvents({ last: OPENING_EVENTS }),
    ]);
    // The events must reach as far as the state does, or what it tells of would be told again by the stream.
    const isBehind = (events.at(-1)?.seq ?? 0) < state.seq;
    this.events = isBehind ? await this.readEvents({ last: OPENING_EVENTS }) : events;
    this.earlier = state;
    await this.readCutRuns(this.events);
    this.log = this.foldAll();
    // Only the whole log can then show all that is under way.
    if (state.is_cut) await this.readEarlier(() => false);
  }

  private async readCutRuns(events: Logged[]) {
    if (beginsLog(events)) return;
    const unknown = cutRuns(events).filter((id) => this.earlier.runs.every((it) => it.id !== id));
    const runs = await Promise.all(unknown.map((id) => read(this.workspaceId, "run.get", { run_id: id }, this.signal)));
    this.earlier = { ...this.earlier, runs: [...runs, ...this.earlier.runs] };
  }

  private foldAll() {
    return beginsLog(this.events) ? foldEnd(this.events, this.log) : foldEnd(this.events, this.log, this.earlier);
  }

  private readonly readEarlier: SpaceLog["readEarlier"] = (isWanted) => {
    const reading = this.lastReading.then(async () => {
      if (!this.log.hasEarlier || (isWanted && this.events.some(isWanted))) return;
      const pages: Logged[][] = [];
      let page = this.events;
      do {
        page = await this.readEvents({ last: EARLIER_EVENTS, before: page[0]!.seq });
        pages.unshift(page);
      } while (isWanted && !page.some(isWanted) && !beginsLog(page));
      await this.readCutRuns(pages.flat());
      this.events = [...pages.flat(), ...this.events];
      this.show(this.foldAll());
    });
    this.lastReading = reading.catch(() => {});
    // Nobody is left to be told of a reading that ended with the page.
    return reading.catch((error: Error) => (this.signal.aborted ? undefined : Promise.reject(error)));
  };
}
