/**
 * Checks the exchanges of the fake GitHub against GitHub's published OpenAPI description.
 *
 * Each line of standard input is `{method, path, query, body, status, reply}`, with no API prefix in
 * the path. This prints each distinct fault and exits with 1, or else prints the ids of the operations.
 *
 * It is stricter than the description in one way: every field must be declared. It is laxer in one:
 * a reply may leave out required fields, since the fake gives only those that Naqsha reads.
 */

import { createRequire } from "node:module";
import process from "node:process";
import { createInterface } from "node:readline";
import { URL } from "node:url";

const require = createRequire(new URL("../../node/package.json", import.meta.url));
const Ajv = require("ajv");
const addFormats = require("ajv-formats");
const description = require("@octokit/openapi/generated/api.github.com.json");

const MAY_HOLD_SLASHES = ["path", "ref", "branch"];
/** The keywords that hold no schema, and mean the same in OpenAPI 3.0 and in JSON Schema. */
const PLAIN_KEYWORDS = /^(type|enum|format|pattern|uniqueItems|(min|max)(imum|Length|Items|Properties))$/;
const NO_BODY = { nullable: true, type: "object", additionalProperties: false };

const parameters = newValidator({ coerceTypes: "array", enforcesRequired: true });
const requests = newValidator({ enforcesRequired: true });
const replies = newValidator({ enforcesRequired: false });
const routes = listRoutes();

const faults = new Set();
const operationIds = new Set();
for await (const line of createInterface({ input: process.stdin })) {
  if (line.trim() === "") continue;
  const exchange = JSON.parse(line);
  if (exchange.path === "/graphql") continue;
  const route = routes.find(({ method, pattern }) => method === exchange.method && pattern.test(exchange.path));
  if (route === undefined) {
    faults.add(`${exchange.method} ${exchange.path}: there is no such operation`);
    continue;
  }
  operationIds.add(route.operation.operationId);
  for (const fault of [...checkRequest(route, exchange), ...checkReply(route, exchange)]) {
    faults.add(`${route.method} ${route.template}: ${fault}`);
  }
}
if (faults.size === 0 && operationIds.size === 0) faults.add("there was no exchange to check");
process.stdout.write([...(faults.size > 0 ? faults : operationIds)].sort().join("\n") + "\n");
process.exitCode = faults.size > 0 ? 1 : 0;

/** The most literal route comes first, so that `/commits/{ref}/status` wins over `/commits/{ref}`. */
function listRoutes() {
  const all = Object.entries(description.paths).flatMap(([template, operations]) => {
    const source = template
      .replaceAll(".", "\\.")
      .replace(/\{(.+?)\}/g, (_, name) => (MAY_HOLD_SLASHES.includes(name) ? "(.+)" : "([^/]+)"));
    return Object.entries(operations).map(([method, operation]) => ({
      method: method.toUpperCase(),
      template,
      operation,
      pattern: new RegExp(`^${source}$`),
      names: template.match(/(?<=\{).+?(?=\})/g) ?? [],
      literalLength: template.replace(/\{.+?\}/g, "").length,
      pathSchema: parameterSchema(operation, "path"),
      querySchema: parameterSchema(operation, "query"),
    }));
  });
  return all.sort((a, b) => b.literalLength - a.literalLength);
}

function parameterSchema(operation, place) {
  const declared = (operation.parameters ?? []).map(resolve).filter((parameter) => parameter.in === place);
  return {
    properties: Object.fromEntries(declared.map(({ name, schema }) => [name, schema])),
    required: declared.filter(({ required }) => required).map(({ name }) => name),
    additionalProperties: false,
  };
}

function checkRequest(route, { path, query, body = null }) {
  const values = route.pattern.exec(path).slice(1).map(decodeURIComponent);
  const inPath = Object.fromEntries(route.names.map((name, index) => [name, values[index]]));
  const declaredBody = resolve(route.operation.requestBody ?? {});
  const mayBeLeftOut = body === null && !declaredBody.required;
  return [
    ...parameters("path", route.pathSchema, inPath),
    ...parameters("query", route.querySchema, query ?? {}),
    ...(mayBeLeftOut ? [] : requests("body", jsonSchemaOf(declaredBody), body)),
  ];
}

function checkReply({ operation }, { status, reply = null }) {
  // GitHub answers a conditional request with 304 on many operations that do not list it.
  if (status === 304 || status >= 400) return [];
  const response = operation.responses[status];
  if (response === undefined) return [`the status ${status} is not listed`];
  const isJsonSuccess = status < 300 && typeof reply !== "string";
  return isJsonSuccess ? replies("reply", jsonSchemaOf(resolve(response)), reply) : [];
}

function jsonSchemaOf({ content }) {
  return content?.["application/json"]?.schema ?? NO_BODY;
}

function resolve(node) {
  if (node.$ref === undefined) return node;
  const keys = node.$ref.split("/").slice(1);
  return resolve(keys.reduce((parent, key) => parent[key], description));
}

/** Returns a function from a label, a schema of the description and a value to the value's faults. */
function newValidator({ enforcesRequired, coerceTypes = false }) {
  const ajv = new Ajv({ allErrors: true, strict: false, logger: false, inlineRefs: false, coerceTypes });
  addFormats(ajv);
  addNearestOf(ajv);
  const keys = new Map();

  /** Registers the JSON Schema of a whole value, which may hold no undeclared field. */
  function whole(node) {
    const schema = resolve(node);
    if (!keys.has(schema)) {
      keys.set(schema, `schema-${keys.size}`);
      ajv.addSchema(orNull(schema, closed(schema)), keys.get(schema));
    }
    return { $ref: keys.get(schema) };
  }

  function closed(schema) {
    const variants = schema.oneOf ?? schema.anyOf;
    // Each variant is closed alone, so that a value cannot mix the fields of two.
    if (variants && !schema.properties && !schema.allOf) return { nearestOf: variants.map(whole) };
    const parts = partsOf(schema);
    const names = parts.flatMap(({ properties = {} }) => Object.keys(properties));
    const isMap = names.length === 0 || parts.some((it) => typeof it.additionalProperties === "object");
    if (isMap) return open(schema);
    const properties = Object.fromEntries(names.map((name) => [name, true]));
    return { allOf: [open(schema), { properties, additionalProperties: false }] };
  }

  /** Translates one part of a value's schema, which must allow the fields that other parts declare. */
  function open(schema) {
    const { properties, additionalProperties: others, items, required, allOf, anyOf, oneOf } = schema;
    const part = (node) => orNull(resolve(node), open(resolve(node)));
    const result = Object.fromEntries(Object.entries(schema).filter(([keyword]) => PLAIN_KEYWORDS.test(keyword)));
    if (properties) {
      result.properties = Object.fromEntries(Object.entries(properties).map(([name, node]) => [name, whole(node)]));
    }
    if (others !== undefined) result.additionalProperties = typeof others === "object" ? whole(others) : others;
    if (items) result.items = whole(items);
    if (required && enforcesRequired) result.required = required;
    if (allOf) result.allOf = allOf.map(part);
    if (anyOf) result.anyOf = anyOf.map(part);
    // Often only `required` tells the variants apart, so without it several may fit.
    if (oneOf) result[enforcesRequired ? "oneOf" : "anyOf"] = oneOf.map(part);
    return result;
  }

  return (label, schema, value) => {
    const validate = ajv.getSchema(whole(schema).$ref);
    if (validate(value)) return [];
    return validate.errors.filter(({ keyword }) => keyword !== "if").map((error) => label + describe(error));
  };
}

/** A schema, and all that it is composed of. */
function partsOf(schema) {
  const { allOf = [], anyOf = [], oneOf = [] } = schema;
  return [schema, ...[...allOf, ...anyOf, ...oneOf].map(resolve).flatMap(partsOf)];
}

/** Ajv's own `nullable` needs a `type` beside it, and does not get past an `enum` or an `allOf`. */
function orNull({ nullable }, translated) {
  return nullable ? { if: { type: "null" }, else: translated } : translated;
}

/** Adds `nearestOf`, an `anyOf` that reports only the faults of the variant that fits best. */
function addNearestOf(ajv) {
  function nearestOf(variants, value, _parentSchema, context) {
    const distance = (errors) => {
      const hasWrongType = errors.some((it) => it.keyword === "type" && it.instancePath === context.instancePath);
      return hasWrongType ? Number.MAX_SAFE_INTEGER : errors.length;
    };
    const failures = [];
    for (const { $ref } of variants) {
      const validate = ajv.getSchema($ref);
      if (validate(value, context)) return true;
      failures.push(validate.errors);
    }
    nearestOf.errors = failures.sort((a, b) => distance(a) - distance(b))[0];
    return false;
  }
  ajv.addKeyword({ keyword: "nearestOf", validate: nearestOf });
}

/** Leaves out indexes, so that the same fault in many items is one line. */
function describe({ instancePath, keyword, params, message }) {
  const place = instancePath.replace(/\/\d+(?=\/|$)/g, "[]").replaceAll("/", ".");
  if (keyword === "additionalProperties") return `${place}.${params.additionalProperty} is not declared`;
  if (keyword === "enum") return `${place} must be one of ${params.allowedValues.join(", ")}`;
  return `${place} ${message}`;
}
