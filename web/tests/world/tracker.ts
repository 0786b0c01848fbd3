/** As much of an MCP server as its settings page needs. The system tests have servers on the official SDKs. */

export interface Rpc {
  id?: number | string;
  method: string;
  params?: { protocolVersion?: string; name?: string };
}

export class Tracker {
  /** Each tool's description. */
  tools: Record<string, string> = { close_ticket: "Closes a ticket", find_ticket: "Reads a <b>ticket</b>" };

  answer({ id, method, params }: Rpc) {
    const inputSchema = { type: "object", properties: { ticket_number: { type: "number" } } };
    const result = {
      initialize: {
        protocolVersion: "2025-06-18",
        capabilities: { tools: {} },
        serverInfo: { name: "tracker", version: "1" },
      },
      "tools/list": {
        tools: Object.entries(this.tools).map(([name, description]) => ({ name, description, inputSchema })),
      },
      "tools/call": { content: [{ type: "text", text: `The tracker ran ${params?.name}` }] },
    }[method];
    return { jsonrpc: "2.0", id, ...(result ? { result } : { error: { code: -32601, message: "no such method" } }) };
  }
}
