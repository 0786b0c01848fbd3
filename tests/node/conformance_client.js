// The client that the official suite starts for one scenario: conformance_client.js WORKSPACE_URL TOKEN AGENT PORT URL
// It adds the scenario's server to Naqsha, and has an agent whose model obeys call the server's tools.
// The suite picks its own port, so Naqsha reaches it through PORT, which the operator's setting allows.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

const [workspace, token, agent_id, port, scenario] = process.argv.slice(2);
const { hostname, port: scenarioPort, pathname } = new URL(scenario);
const relay = createServer((socket) => pipeline(socket, connect(scenarioPort, hostname), socket, () => {}));
await once(relay.listen(port, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${port}${pathname}`;
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}").toolCalls;

async function call(operation, body) {
  const headers = { authorization: `Bearer ${token}` };
  const reply = await fetch(`${workspace}/${operation}`, { method: "POST", headers, body: JSON.stringify(body) });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

const name = `suite${process.pid}`;
await call("mcp_server.save", { name, url });
const { items } = await call("mcp_server.tools", { name });
await call("mcp_server.save", { name, url, tools: Object.fromEntries(items.map((tool) => [tool.name, "read"])) });

const example = ({ type }) => ({ number: 2, integer: 2, boolean: true })[type] ?? "text";
const examples = items.map((tool) => {
  const fields = Object.entries(JSON.parse(tool.current.input_schema).properties ?? {});
  return { name: tool.name, arguments: Object.fromEntries(fields.map(([field, schema]) => [field, example(schema)])) };
});
const modelName = (wanted) => items.find((tool) => tool.name === wanted).model_name;
const calls = (given ?? examples).map((tool) => [modelName(tool.name), tool.arguments]);
const { run_id } = await call("run.dispatch", { agent_id, text: JSON.stringify(calls) });
while (!(await call("run.get", { run_id })).outcome) await new Promise((resolve) => setTimeout(resolve, 50));
await call("mcp_server.delete", { name });
process.exit();
