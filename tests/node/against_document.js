// Checks values against the schemas of an OpenAPI document, and prints each that does not fit:
// against_document.js FILE, where FILE has {document, values: [[operationId, value]]}.
import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

// A field that the document lacks would be untyped in every client, so here no object may have one.
const close = (_, it) => (it?.type === "object" && it.properties ? { additionalProperties: false, ...it } : it);
const { document, values } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const components = JSON.parse(JSON.stringify(document.components), close);
const ajv = addFormats(new Ajv({ strict: false, logger: false })).addSchema({ $id: "document", components });

const operations = Object.values(document.paths).flatMap(Object.values);
for (const [name, value] of values) {
  const [{ schema }] = Object.values(operations.find((it) => it.operationId === name).responses[200].content);
  const fits = ajv.getSchema(`document${(schema.properties?.data.contentSchema ?? schema).$ref}`);
  if (!fits(value)) console.log(name, JSON.stringify(value), ajv.errorsText(fits.errors).slice(0, 300));
}
