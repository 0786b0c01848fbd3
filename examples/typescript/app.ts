// Asks a workspace's first agent for a plan, shows the conversation live, lets you approve, and shows the diff.
// docs/clients.md says how to generate `naqsha.d.ts` and to build this.

import { EventSourceParserStream } from "eventsource-parser/stream";
import createClient from "openapi-fetch";
import type { components, paths } from "./naqsha";

type Frame = components["schemas"]["Frame"];
type Answer<Reply> = { data?: Reply; error?: components["schemas"]["Problem"] };

const form = document.querySelector("form")!;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const field = (name: string): string => String(new FormData(form).get(name));
  plan(field("gateway"), field("token"), field("request")).catch(showError);
});

async function plan(baseUrl: string, token: string, text: string): Promise<void> {
  const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
  const [workspace] = (await ok(api.POST("/api/v1/workspace.list", { body: {} }))).items;
  const at = "/api/v1/workspaces/{workspace_id}";
  const params = { path: { workspace_id: workspace.id } };

  const [agent] = (await ok(api.POST(`${at}/agent.list`, { params, body: {} }))).items;
  const repos = await ok(api.POST(`${at}/repo.list`, { params, body: { limit: 1 } }));
  const repo_ids = repos.items.map((repo) => repo.id);
  const body = { agent_id: agent.id, mode: "plan", repo_ids } as const;
  const { id: space_id } = await ok(api.POST(`${at}/space.create`, { params, body }));
  await ok(api.POST(`${at}/space.send`, { params, body: { space_id, text } }));

  const open = (after: number) =>
    api.GET(`${at}/spaces/{space_id}/events`, {
      params: { path: { ...params.path, space_id }, query: { after } },
      parseAs: "stream",
    });
  const drafts = new Map<string, HTMLElement>();
  for await (const frame of frames(open)) {
    if (frame.type === "delta") {
      const draft = drafts.get(frame.run_id) ?? line("");
      drafts.set(frame.run_id, draft);
      const kept = new TextEncoder().encode(draft.textContent ?? "").subarray(0, frame.offset);
      draft.textContent = new TextDecoder().decode(kept) + frame.text;
    } else if (frame.type === "agent_message") {
      drafts.get(frame.run_id)?.remove();
      drafts.delete(frame.run_id);
      line(frame.text);
    } else if (frame.type === "plan_changed") {
      const { plan_id, revision, goal, status } = frame;
      const shown = line(`${goal}: ${status}`);
      if (status === "proposed") {
        // A person approves what they have read, so this shows the steps of that very revision.
        const { nodes } = await ok(api.POST(`${at}/plan.get`, { params, body: { plan_id, revision } }));
        shown.append(` (${nodes.map((node) => node.title).join(", ")}) `);
        const button = shown.appendChild(document.createElement("button"));
        button.textContent = "Approve";
        button.onclick = () =>
          ok(api.POST(`${at}/plan.approve`, { params, body: { plan_id, revision } })).catch(showError);
      } else if (status === "completed") {
        const diffs = await ok(api.POST(`${at}/plan.diff`, { params, body: { plan_id } }));
        return diffs.items.forEach((diff) => line(diff.patch));
      }
    }
  }
}

/** EventSource cannot send a token, so this reads the stream itself, and resumes after the last event. */
async function* frames(
  open: (after: number) => Promise<Answer<ReadableStream<Uint8Array<ArrayBuffer>> | null>>,
): AsyncGenerator<Frame> {
  for (let after = 0; ; await new Promise((wake) => setTimeout(wake, 1000))) {
    const { data, error } = await open(after).catch(() => ({ data: null, error: undefined }));
    if (error?.status && error.status < 500) throw new Error(error.detail);
    const reader = data?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    try {
      for (let read; (read = await reader?.read().catch(() => undefined))?.value; ) {
        const frame: Frame = JSON.parse(read.value.data);
        if ("seq" in frame) after = frame.seq;
        yield frame;
      }
    } finally {
      reader?.cancel().catch(() => {});
    }
  }
}

async function ok<Reply>(call: Promise<Answer<Reply>>): Promise<Reply> {
  const { data, error } = await call;
  if (data === undefined) throw new Error(error?.detail);
  return data;
}

function showError(error: Error): void {
  line(error.message);
}

/** Shows `text` as text, whatever a model has put in it. */
function line(text: string): HTMLElement {
  const item = document.querySelector("ol")!.appendChild(document.createElement("li"));
  item.textContent = text;
  return item;
}
