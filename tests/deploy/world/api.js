/** A new workspace with one agent, through the public API. Calls take turns among the gateways. */

import assert from "node:assert/strict";
import { until } from "./process.js";

let workspaces = 0;

export async function newWorkspace(gateways, token) {
  const headers = {
    Authorization: `Bearer ${token}`,
    Accept: "application/json, text/event-stream",
    "Content-Type": "application/json",
  };
  let turn = 0;
  async function post(path, body) {
    const url = `${gateways[turn++ % gateways.length]}/api/v1/${path}`;
    const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, `${path}: ${text}`);
    return JSON.parse(text);
  }
  const { id } = await post("workspace.create", { name: `Payments ${++workspaces}` });
  const call = (operation, body = {}) => post(`workspaces/${id}/${operation}`, body);
  const agent_id = (await call("agent.create", { name: "Engineer" })).id;

  return {
    id,
    call,
    agent_id,
    /** Waits for the run to end, and gives it. */
    ended: (run_id) =>
      until(async () => {
        const run = await call("run.get", { run_id });
        return !["queued", "running", "waiting"].includes(run.status) && run;
      }),
    /** Opens a stream, whose `text` grows. */
    watch(gateway, path) {
      const closing = new AbortController();
      const url = `${gateway}/api/v1/workspaces/${id}/${path}`;
      const stream = { text: "", isOpen: true, close: () => closing.abort() };
      stream.response = fetch(url, { headers, signal: closing.signal });
      const read = async ({ body }) => {
        for await (const text of body.pipeThrough(new TextDecoderStream())) stream.text += text;
      };
      const closed = () => (stream.isOpen = false);
      stream.response.then(read).then(closed, closed);
      return stream;
    },
  };
}
