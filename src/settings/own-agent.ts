// The settings for reaching an agent that is deployed elsewhere.

import { z } from "zod";
import type { McpAddress } from "../agents/mcp/gateway.js";
import { InputError } from "../base/errors.js";
import { sameJson } from "../base/json.js";
import { jsonObject } from "../env/action.js";
import { redactSecrets } from "../llm/settings.js";

export const agentBodySchema = jsonObject.refine(
  (body) => sameJson(redactSecrets(body), body),
  "holds a key, which the run file would keep. Put it in TAUSIM_AGENT_TOKEN, or call the agent from a module",
);

const HOST_AND_PORT = /^(?:\[([\da-f:]+)\]|([\w.-]+)):(\d{1,5})$/i;

export const mcpListenSchema = z.string().regex(HOST_AND_PORT, "expected HOST:PORT, such as 0.0.0.0:8765");

export const mcpUrlSchema = z
  .string()
  .regex(/^https?:\/\/[^\s@?#]+$/i, "expected a URL with no password or query, such as https://bench.example.com");

export function mcpAddressOf(settings: { agentMcpListen?: string; agentMcpUrl?: string }): McpAddress | undefined {
  const { agentMcpListen, agentMcpUrl: url } = settings;
  const [, bracketed, host = bracketed, port] = HOST_AND_PORT.exec(agentMcpListen ?? "") ?? [];
  if (url && !Number(port)) {
    const fix = "Add --agent-mcp-listen HOST:PORT, with the port to which that URL leads.";
    throw new InputError({ problem: "--agent-mcp-url leads to no known port", fix });
  }
  if (host === undefined) return undefined;
  if (!url && /^[0:.]+$/.test(host)) {
    const fix = `Add the address by which the agent knows this machine, as in --agent-mcp-url http://10.0.0.5:${port}.`;
    throw new InputError({ problem: `an agent cannot be told to connect to ${host}`, fix });
  }
  return { host, port: Number(port), url };
}
