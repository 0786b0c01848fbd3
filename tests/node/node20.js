// The conformance suite imports `fs.globSync`, which came with Node 22, for a command that we do not run.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, next) {
  if (specifier === "fs" && context.parentURL.endsWith("conformance/dist/index.js")) {
    const url = 'data:text/javascript,export * from "node:fs"; export let globSync;';
    return { url, shortCircuit: true };
  }
  return next(specifier, context);
}
