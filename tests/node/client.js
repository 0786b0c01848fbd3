// Lists and calls tools with the official client: client.js URL TOKEN REVISION '[[tool, arguments], …]'
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [url, token, revision, calls] = process.argv.slice(2);
const mode = revision === "2025-11-25" ? "legacy" : { pin: revision };
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
const requestInit = { headers: { Authorization: `Bearer ${token}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));

const { tools } = await client.listTools();
const results = [];
for (const [name, args] of JSON.parse(calls)) {
  results.push(await client.callTool({ name, arguments: args }).catch(({ code }) => ({ code })));
}
console.log(JSON.stringify({ revision: client.getNegotiatedProtocolVersion(), tools, results }));
await client.close();
