// Asks a workspace's first agent for a plan, shows the conversation live, and lets you approve.
// The token needs the scopes read, write and approve, and the gateway needs this page's origin in
// NAQSHA_ALLOWED_ORIGINS.

const form = document.querySelector("form");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  plan(Object.fromEntries(new FormData(form))).catch((error) => line(error.message));
});

/** @param {{gateway: string, token: string, request: string}} input */
async function plan({ gateway, token, request }) {
  const send = async (path, body) => {
    const response = await fetch(`${gateway}/api/v1/${path}`, {
      headers: { Authorization: `Bearer ${token}` },
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error((await response.json()).detail);
    return response;
  };
  const [workspace] = (await (await send("workspace.list", {})).json()).items;
  const call = async (operation, body) => (await send(`workspaces/${workspace.id}/${operation}`, body)).json();

  const [agent] = (await call("agent.list", {})).items;
  const repo_ids = (await call("repo.list", { limit: 1 })).items.map((repo) => repo.id);
  const space = await call("space.create", { agent_id: agent.id, mode: "plan", repo_ids });
  await call("space.send", { space_id: space.id, text: request });

  const drafts = new Map();
  const open = (after) => send(`workspaces/${workspace.id}/spaces/${space.id}/events?after=${after}`);
  for await (const frame of frames(open)) {
    if (frame.type === "delta") {
      if (!drafts.has(frame.run_id)) drafts.set(frame.run_id, line(""));
      const draft = drafts.get(frame.run_id);
      const kept = new TextEncoder().encode(draft.textContent).subarray(0, frame.offset);
      draft.textContent = new TextDecoder().decode(kept) + frame.text;
    } else if (frame.type === "agent_message" || frame.type === "notice") {
      drafts.get(frame.run_id)?.remove();
      drafts.delete(frame.run_id);
      line(frame.text);
    } else if (frame.type === "plan_changed") {
      const { plan_id, revision, goal, status, branches } = frame;
      const shown = line([`${goal}: ${status}`, ...branches.map((it) => it.branch)].join(" "));
      if (status === "completed") return;
      if (status !== "proposed") continue;
      // A person approves what they have read, so show the steps of this very revision.
      const { nodes } = await call("plan.get", { plan_id, revision });
      shown.append(` (${nodes.map((node) => node.title).join(", ")}) `);
      const button = shown.appendChild(document.createElement("button"));
      button.textContent = "Approve";
      button.onclick = () => call("plan.approve", { plan_id, revision }).catch((error) => line(error.message));
    }
  }
}

/**
 * EventSource cannot send a token, so this reads the stream itself, and resumes after the last event.
 * @param {(after: number) => Promise<Response>} open
 */
async function* frames(open) {
  for (let after = 0; ; await new Promise((wake) => setTimeout(wake, 1000))) {
    const reader = (await open(after)).body.pipeThrough(new TextDecoderStream()).getReader();
    try {
      for (let rest = "", read; !(read = await reader.read().catch(() => ({ done: true }))).done; ) {
        const lines = (rest + read.value).split("\n");
        rest = lines.pop();
        for (const data of lines.filter((it) => it.startsWith("data:"))) {
          const frame = JSON.parse(data.slice("data:".length));
          after = frame.seq ?? after;
          yield frame;
        }
      }
    } finally {
      reader.cancel().catch(() => {});
    }
  }
}

/** @param {string} text is shown as text, whatever a model has put in it. */
function line(text) {
  const item = document.querySelector("ol").appendChild(document.createElement("li"));
  item.textContent = text;
  return item;
}
