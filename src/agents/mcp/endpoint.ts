import { randomUUID } from "node:crypto";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { ToolSpec } from "../../base/calls.js";
import { Interruption, messageOf } from "../../base/errors.js";
import type { JsonObject } from "../../base/json.js";
import type { ToolMessage } from "../../env/message.js";
import type { RequestedCall } from "../../env/participant.js";
import { bearerOnly, localOnly } from "../../http/guard.js";
import { type Listening, listen } from "../../http/listen.js";
import { newMcpToken } from "../secrets.js";
import { MAX_REPLY_BYTES } from "../supervise.js";
import { type McpAddress, serveAt } from "./gateway.js";

export type CallResult = Pick<ToolMessage, "content" | "error">;
type OnCall = (call: RequestedCall) => Promise<CallResult>;

// Each server would otherwise build its own, which costs more than answering the request.
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** The SDK's sessionless mode takes a new server and transport for each request. */
async function answer(request: Request, tools: readonly ToolSpec[], onCall: OnCall): Promise<Response> {
  const server = new Server({ name: "tausim", version: "1" }, { capabilities: { tools: {} }, jsonSchemaValidator });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ parameters, ...tool }) => ({ ...tool, inputSchema: { ...parameters, type: "object" } })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
    const { content, error } = await onCall({ name: params.name, arguments: params.arguments as JsonObject });
    return { content: [{ type: "text", text: content }], isError: error };
  });
  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  return transport.handleRequest(request).finally(() => server.close());
}

export type Endpoint = Listening & { token?: string };

const WRONG_TOKEN = 'The token is missing or wrong. Send the turn\'s mcp_token as "Authorization: Bearer TOKEN".';

/** Serves tools over streamable HTTP at a random path: on loopback, or at an address and behind a token of its own. */
export async function openEndpoint(
  tools: readonly ToolSpec[],
  onCall: OnCall,
  address?: McpAddress,
): Promise<Endpoint> {
  const path = `/${randomUUID()}/mcp`;
  // Proxies log paths, so beyond this machine a path is no secret.
  const token = address && newMcpToken();
  const app = new Hono()
    .use(token ? bearerOnly(token, WRONG_TOKEN) : localOnly)
    .post(path, bodyLimit({ maxSize: MAX_REPLY_BYTES }), ({ req }) => answer(req.raw, tools, onCall))
    .all(path, (context) => context.body(null, 405, { allow: "POST" }));
  const noRoom = (error: unknown) => {
    throw new Interruption(`An MCP endpoint could not be opened. Lower --max-concurrency. (${messageOf(error)})`);
  };
  const { url, close } = await (address ? serveAt(address, path, app) : listen(app, { port: 0 }).catch(noRoom));
  return { url: url + path, token, close };
}
