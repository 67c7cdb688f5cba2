import { expect, onTestFinished, test } from "vitest";
import { conversation, type Move } from "../../examples/agents/overdue-bills.js";
import { cli, scratch } from "../support/cli.js";
import { fileWith } from "../support/folders.js";
import { callReply, type ModelReply, startModelServer, type WireRequest } from "../support/model-server.js";
import { recordsIn } from "../support/run-records.js";

const path = scratch();

/** Frameworks pass a tool's result on as text, as parts, or as the JSON of those. */
function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map(textOf).join("");
  if (typeof content !== "string") return String(Object(content).text);
  return /^\[?\{"type":"(input_)?text"/.test(content) ? textOf(JSON.parse(content)) : content;
}

/**
 * A stand-in model that follows the example rules, and so passes only if it is shown each result and the history. It
 * begins with a call that is refused, which a framework must survive.
 */
function byTheRules({ messages }: WireRequest): ModelReply {
  const [opening, refusal, ...rest] = messages.filter(({ role }) => role === "user" || role === "tool");
  const rules = conversation();
  let move: Move = { name: "get_details_by_id", arguments: { id: "X1" } };
  for (const heard of refusal ? [opening, ...rest] : []) move = rules.next(textOf(heard?.content)).value;
  if (typeof move === "string") return move;
  const calls = callReply(move.name, move.arguments).tool_calls ?? [];
  return { tool_calls: calls.map((call) => ({ ...call, id: `call_${messages.length}` })) };
}

/** Fails the run if anything in it fetches from beyond this machine, as a tracer would. */
const LOOPBACK_ONLY = `
  const real = globalThis.fetch;
  globalThis.fetch = (to, init) => {
    const url = new URL(to.url ?? to);
    if (url.hostname === "127.0.0.1" && url.pathname.match(/(mcp|chat\\/completions)$/)) return real(to, init);
    console.log("It tried to reach " + url);
    process.exit(3);
  };`;

test.each([
  ["vercel-ai", []],
  ["vercel-ai", ["--agent-mcp-listen", "127.0.0.1:0"]],
  ["openai-agents", ["--agent-mcp-listen", "127.0.0.1:0"]],
  ["langgraph", ["--agent-mcp-listen", "127.0.0.1:0"]],
])("%s is graded and priced, and sends no trace %j", async (name, flags) => {
  const { baseUrl, requests, close } = await startModelServer(byTheRules);
  onTestFinished(close);
  const env = {
    OPENAI_BASE_URL: baseUrl,
    OPENAI_API_KEY: "stand-in",
    LANGSMITH_TRACING: "true",
    LANGSMITH_ENDPOINT: baseUrl,
    NODE_OPTIONS: `--require ${JSON.stringify(fileWith("loopback.cjs", LOOPBACK_ONLY))}`,
  };
  const tasks = ["-d", "telecom", "--task-ids", "overdue-bill-1", "overdue-bill-2", "lost-device-1"];
  const agent = ["--agent", `examples/frameworks/${name}.ts`, "--agent-mcp", "--agent-price", "2,8", ...flags];
  const { status, stdout, stderr } = await cli(["run", ...tasks, ...agent, "--save-to", path(), "--json"], { env });
  expect(status, stderr).toBe(0);
  const { run, usage } = JSON.parse(stdout);
  const endings = (await recordsIn(run)).map(({ taskId, status, stop }) => `${taskId} ${status} ${stop.reason}`);
  expect(endings.sort()).toEqual([
    "lost-device-1 failed agent_cannot_help",
    "overdue-bill-1 passed goal_met",
    "overdue-bill-2 passed goal_met",
  ]);
  const { calls, inputTokens, outputTokens, cost } = usage.agent;
  expect(calls).toBe(requests.length);
  expect(cost).toBeCloseTo((2 * inputTokens + 8 * outputTokens) / 1e6, 9);
  expect(outputTokens).toBeGreaterThan(0);
});
