/** A scripted model behind streaming Chat Completions, and an embeddings endpoint that counts letters. */

import { json } from "node:stream/consumers";

export const call = (tool, input) => ({ tool, input });

export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

/** A script turns `{prompt, results}` into a reply's parts: text, calls, and gates that hold the rest back. */
export const chat = (script) => async (request, response) => {
  const { messages } = await json(request);
  const asked = messages.findLastIndex((it) => it.role === "user");
  const results = messages.slice(asked).flatMap((it) => (it.role === "tool" ? [it.content] : []));

  const send = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  response.setHeader("Content-Type", "text/event-stream");
  let index = 0;
  for (const part of script({ prompt: messages[asked].content, results })) {
    if (part.opened) {
      await part.opened;
    } else if (part.tool) {
      const called = { name: part.tool, arguments: JSON.stringify(part.input) };
      const id = `call_${messages.length}_${index}`;
      send({ choices: [{ delta: { tool_calls: [{ index: index++, id, function: called }] } }] });
    } else {
      send({ choices: [{ delta: { content: part } }] });
    }
  }
  send({ choices: [{ delta: {}, finish_reason: index > 0 ? "tool_calls" : "stop" }] });
  send({ choices: [], usage: { prompt_tokens: 1000, completion_tokens: 100 } });
  response.end("data: [DONE]\n\n");
};

export async function embeddings(request, response) {
  const { input } = await json(request);
  const letters = (text) => [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => text.split(letter).length);
  response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: letters(text) })) }));
}
