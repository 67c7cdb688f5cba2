import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { Json, JsonObject } from "../../src/base/json.js";

interface WireCall {
  id?: string;
  type?: "function";
  function: { name: string; arguments: Json };
  [field: string]: unknown;
}

export interface WireMessage {
  role?: string;
  content?: string | null;
  tool_calls?: WireCall[];
  tool_call_id?: string;
  [field: string]: unknown;
}

export interface WireRequest {
  model: string;
  messages: WireMessage[];
  tools?: { type: "function"; function: { name: string; parameters: JsonObject; strict?: boolean } }[];
  [field: string]: unknown;
}

/** A whole HTTP response. A body that is not a string is sent as JSON. */
export interface RawReply {
  status: number;
  headers?: Record<string, string>;
  body?: unknown;
}

export type ModelReply = string | WireMessage | RawReply;
export type ModelHandler = (body: WireRequest, request: IncomingMessage) => ModelReply | Promise<ModelReply>;

export interface ModelServer {
  baseUrl: string;
  /** The bodies received so far. */
  requests: WireRequest[];
  close(): Promise<void>;
}

/** An assistant message that calls one tool. */
export function callReply(name: string, args: JsonObject = {}): WireMessage {
  return { tool_calls: [{ type: "function", function: { name, arguments: JSON.stringify(args) } }] };
}

function isRaw(reply: ModelReply): reply is RawReply {
  return typeof reply === "object" && typeof reply.status === "number";
}

function asRaw(reply: ModelReply, requestText: string): RawReply {
  if (isRaw(reply)) return reply;
  const message = { role: "assistant", content: null, ...(typeof reply === "string" ? { content: reply } : reply) };
  const choice = { index: 0, message, finish_reason: "tool_calls" in message ? "tool_calls" : "stop" };
  const usage = {
    prompt_tokens: Math.ceil(requestText.length / 4),
    completion_tokens: Math.ceil(JSON.stringify(message).length / 4),
  };
  return { status: 200, body: { object: "chat.completion", choices: [choice], usage } };
}

/** Answers requests as an OpenAI-compatible server would, counting four characters as a token. */
export function modelListener(handler: ModelHandler, requests: WireRequest[] = []) {
  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    let reply: RawReply;
    try {
      const requestText = await text(request);
      const body: WireRequest = JSON.parse(requestText);
      requests.push(body);
      reply = asRaw(await handler(body, request), requestText);
    } catch (error) {
      // A 400 is not retried, so a broken handler fails its test at once.
      reply = { status: 400, body: { error: { message: `The test's handler threw ${error}` } } };
    }
    response.writeHead(reply.status, { "content-type": "application/json", ...reply.headers });
    response.end(typeof reply.body === "string" ? reply.body : JSON.stringify(reply.body));
  };
}

/** A stand-in model on loopback. The handler may be async, or never settle to imitate a hang. */
export async function startModelServer(handler: ModelHandler): Promise<ModelServer> {
  const requests: WireRequest[] = [];
  const server = createServer(modelListener(handler, requests));
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
