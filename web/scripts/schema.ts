import openapi, { astToString } from "openapi-typescript";
import { startServer } from "../tests/world/server";

export const SCHEMA_FILE = new URL("../src/api/schema.d.ts", import.meta.url);

const HEADER = "// Generated from the gateway's OpenAPI document by `npm run client`. Do not edit.\n\n";

/** The API's types, from the document that the executable in `NAQSHA_BIN` serves. */
export async function generateSchema() {
  const server = await startServer();
  try {
    const document = await (await fetch(`${server.url}/api/v1/openapi.json`)).text();
    return HEADER + astToString(await openapi(document, { defaultNonNullable: false }));
  } finally {
    await server.stop();
  }
}
