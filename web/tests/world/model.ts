/** The one thing that is faked: a model that speaks streaming Chat Completions, and says what a test tells it to. */

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

const HEARTBEAT_MS = 30_000;

export interface Ask {
  /** The last message from a person, or a step's prompt. */
  prompt: string;
  /** Every message from a person, with a step's prompt first. */
  said: string[];
  /** What the tools have answered since then. */
  results: string[];
  tools: string[];
  /** The address of each image in the conversation. */
  images: string[];
}

/** Holds a reply back, part of the way through, until it is opened. */
export class Gate {
  open = () => {};
  readonly opened = new Promise<void>((resolve) => (this.open = resolve));
}

export type Part =
  string | Gate | { tool: string; input: object } | { refuse: string; status?: number } | { finish: string };
export type Script = (ask: Ask) => Part[];

export const call = (tool: string, input: object): Part => ({ tool, input });

/** Makes these calls, and then reports. */
export const act =
  (calls: Part[], report = "Done."): Script =>
  ({ results }) =>
    results.length > 0 ? [report] : calls;

interface Message {
  role: string;
  content: string | null | { text?: string; image_url?: { url: string } }[];
}

const partsOf = ({ content }: Message) => (Array.isArray(content) ? content : [{ text: content ?? "" }]);
const textOf = (message: Message) =>
  partsOf(message)
    .flatMap((it) => it.text ?? [])
    .join("\n");

interface Request {
  messages: Message[];
  tools?: { function: { name: string } }[];
}

export class Model {
  script: Script = () => ["Done."];
  asks: Ask[] = [];
  private gates: Gate[] = [];
  private calls = 0;
  private readonly server = createServer((request, response) => void this.answer(request, response));

  async start() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}/v1`;
  }

  /** Starts it, and gives the settings that point a server at it. */
  async settings() {
    const url = await this.start();
    return {
      NAQSHA_MODEL_PROVIDER: "openai",
      NAQSHA_MODEL_URL: url,
      NAQSHA_MODEL: "scripted",
      NAQSHA_MODEL_API_KEY: "dummy",
    };
  }

  /** Lets whatever a test has left running come to its end. */
  reset() {
    this.script = () => ["Done."];
    this.asks = [];
    for (const gate of this.gates.splice(0)) gate.open();
  }

  stop() {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse) {
    const { messages, tools = [] } = (await json(request)) as Request;
    // This protocol has no images in a tool's result, so they follow it as if from a person.
    const isFromPerson = (it: Message, at: number) =>
      it.role === "user" && !(Array.isArray(it.content) && messages[at - 1]?.role === "tool");
    const said = messages.filter(isFromPerson).map(textOf);
    const ask = {
      prompt: said.at(-1) ?? "",
      said,
      results: messages
        .slice(messages.findLastIndex(isFromPerson))
        .filter((it) => it.role === "tool")
        .map(textOf),
      images: messages.flatMap(partsOf).flatMap((it) => it.image_url?.url ?? []),
      tools: tools.map((it) => it.function.name),
    };
    this.asks.push(ask);

    const send = (chunk: object) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
    let index = 0;
    response.setHeader("Content-Type", "text/event-stream");
    for (const part of this.script(ask)) {
      if (typeof part === "string") {
        send({ choices: [{ delta: { content: part } }] });
      } else if (part instanceof Gate) {
        this.gates.push(part);
        // A long silence would have the runner take the model for away.
        const beat = setInterval(() => send({ choices: [{ delta: { content: "" } }] }), HEARTBEAT_MS);
        await part.opened;
        clearInterval(beat);
      } else if ("refuse" in part) {
        response.writeHead(part.status ?? 400, { "Content-Type": "application/json" });
        return response.end(JSON.stringify({ error: { message: part.refuse } }));
      } else if ("finish" in part) {
        // The stream ends here, with no usage.
        send({ choices: [{ delta: {}, finish_reason: part.finish }] });
        return response.end("data: [DONE]\n\n");
      } else {
        const called = { name: part.tool, arguments: JSON.stringify(part.input) };
        send({
          choices: [{ delta: { tool_calls: [{ index: index++, id: `call_${this.calls++}`, function: called }] } }],
        });
      }
    }
    send({ choices: [{ delta: {}, finish_reason: index > 0 ? "tool_calls" : "stop" }] });
    send({ choices: [], usage: { prompt_tokens: 10_000, completion_tokens: 1_000 } });
    response.end("data: [DONE]\n\n");
  }
}
