/**
 * Over HTTP/1.1 a browser has six connections to a host for all of its tabs, and a stream holds one for good. So only
 * the tab that was used last has streams. Web Locks would do this, but a page that is served over plain HTTP has none.
 */

import { Store } from "./store";

/** The time at which a tab took the streams, with a random fraction that settles a tie. Null gives them up. */
type Claim = number | null;

const tabs = new BroadcastChannel("streams");
let latestClaim = 0;

export const isStreamingTab = new Store(false);

function claim() {
  if (document.hidden || isStreamingTab.get()) return;
  latestClaim = Math.max(Date.now(), latestClaim + 1) + Math.random();
  tabs.postMessage(latestClaim satisfies Claim);
  isStreamingTab.set(true);
}

function release() {
  if (!isStreamingTab.get()) return;
  isStreamingTab.set(false);
  tabs.postMessage(null satisfies Claim);
}

tabs.onmessage = ({ data }: MessageEvent<Claim>) => {
  if (data === null) return claim();
  if (data < latestClaim) return;
  latestClaim = data;
  if (isStreamingTab.get()) isStreamingTab.set(false);
};

for (const use of ["focus", "pageshow", "pointerdown", "keydown"]) window.addEventListener(use, claim, true);
window.addEventListener("pagehide", release);
document.addEventListener("visibilitychange", () => (document.hidden ? release() : claim()));
claim();
