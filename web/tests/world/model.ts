/** The one thing that is faked: `naqsha scripted-model`, which says what a test tells it to. */

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { executable } from "./server";

const HEARTBEAT_MS = 30_000;
const USAGE = { uncached: 10_000, cached: 0, output: 1_000 };

export interface Ask {
  /** The last message from a person, or a step's prompt. */
  prompt: string;
  /** Every message from a person, with a step's prompt first. */
  said: string[];
  /** What the tools have answered since then. */
  results: string[];
  tools: string[];
  /** The base64 of each image in the conversation. */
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

/** A `bigint` becomes a number with all of its digits. */
function toJson(value: object) {
  const json = JSON.stringify(value, (_, field: unknown) => (typeof field === "bigint" ? `bigint:${field}` : field));
  return json.replace(/"bigint:(\d+)"/g, "$1");
}

export class Model {
  script: Script = () => ["Done."];
  asks: Ask[] = [];
  private gates: Gate[] = [];
  private readonly server = spawn(executable(), ["scripted-model"], { env: {}, stdio: ["pipe", "pipe", "inherit"] });

  /** Gives its URL. */
  start() {
    return new Promise<string>((resolve) =>
      createInterface(this.server.stdout).on("line", (line) => {
        const printed = JSON.parse(line) as string | (Ask & { id: number });
        if (typeof printed === "string") resolve(printed);
        else void this.answer(printed);
      }),
    );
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
    this.server.stdin.end();
  }

  private async answer({ id, ...ask }: Ask & { id: number }) {
    this.asks.push(ask);
    const { stdin } = this.server;
    const send = (parts: Part[], more: boolean) =>
      stdin.writable && stdin.write(`${toJson({ id, parts, more, usage: USAGE })}\n`);
    const parts: Part[] = [];
    for (const part of this.script(ask)) {
      if (part instanceof Gate) {
        this.gates.push(part);
        send(parts.splice(0), true);
        // A long silence would have the runner take the model for away.
        const beat = setInterval(() => send([""], true), HEARTBEAT_MS);
        await part.opened;
        clearInterval(beat);
      } else {
        parts.push(part);
      }
    }
    send(parts, false);
  }
}
