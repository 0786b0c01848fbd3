/** `naqsha scripted-model` under a test's direction, and an embeddings endpoint that counts letters. */

import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { naqsha, start } from "./process.js";

const USAGE = { uncached: 1000, cached: 0, output: 100 };

export const call = (tool, input) => ({ tool, input });

export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

/**
 * Gives the model's URL. A script turns `{prompt, results}` into a reply's parts: text, calls, and gates that hold
 * the rest back.
 */
export function startModel(script) {
  const { stdin, stdout } = start(naqsha(), ["scripted-model"]).child;
  async function answer({ id, ...ask }) {
    const send = (line) => stdin.writable && stdin.write(`${JSON.stringify({ id, ...line, usage: USAGE })}\n`);
    for (const part of script(ask)) await (part.opened ?? send({ parts: [part], more: true }));
    send({});
  }
  return new Promise((resolve) =>
    createInterface(stdout).on("line", (line) => {
      const printed = JSON.parse(line);
      (typeof printed === "string" ? resolve : answer)(printed);
    }),
  );
}

export async function embeddings(request, response) {
  const { input } = await json(request);
  const letters = (text) => [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => text.split(letter).length);
  response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: letters(text) })) }));
}
