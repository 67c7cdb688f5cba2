import { createInterface } from "node:readline";

/** What a tool throws to refuse a call. The caller reads the message. */
export class Refusal extends Error {}

function resultOf(tool, args) {
  const saying = (text) => ({ content: [{ type: "text", text }] });
  try {
    return saying(JSON.stringify(tool.run(args)));
  } catch (error) {
    if (error instanceof Refusal) return { ...saying(error.message), isError: true };
    throw error;
  }
}

/** Serves tools over MCP's stdio transport, which is one JSON-RPC message to a line. Log to standard error only. */
export async function serve(name, tools) {
  const methods = {
    initialize: () => ({
      protocolVersion: "2025-06-18",
      capabilities: { tools: {} },
      serverInfo: { name, version: "1" },
    }),
    ping: () => ({}),
    "tools/list": () => ({ tools: Object.entries(tools).map(([name, { run: _, ...tool }]) => ({ name, ...tool })) }),
    "tools/call": (call) => resultOf(tools[call.name], call.arguments ?? {}),
  };
  const answer = (method, params) => {
    if (!methods[method]) return { error: { code: -32601, message: `There is no method ${method}.` } };
    try {
      return { result: methods[method](params) };
    } catch (error) {
      // A bug of the server's, which tausim never counts against the agent.
      console.error(error);
      return { error: { code: -32603, message: error.message } };
    }
  };
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line);
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer(method, params) }));
  }
}
