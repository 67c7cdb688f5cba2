import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { cliJson, scratch } from "../support/cli.js";
import { recallAt } from "../support/mcp-calls.js";
import { startModelServer } from "../support/model-server.js";
import { playedBy } from "../support/own-agent.js";
import { CLOSING } from "../support/parcel-desk.js";
import { recordsIn } from "../support/run-records.js";

const path = scratch();

async function httpExample(): Promise<string> {
  const server = spawn(process.execPath, ["node_modules/jiti/lib/jiti-cli.mjs", "examples/agents/http.ts", "0"]);
  onTestFinished(() => void server.kill());
  return String(await once(server.stdout, "data")).trim();
}

test.each([
  ["module", async () => ["examples/agents/module.ts"]],
  ["Python command", async () => ["cmd:python3 examples/agents/command.py"]],
  ["HTTP", async () => [await httpExample(), "--agent-memory"]],
  ["MCP", async () => ["examples/agents/mcp.ts", "--agent-mcp"]],
])("the %s example passes the tasks that it has rules for, and fails another", async (_, agent) => {
  const run = path();
  const tasks = ["--task-ids", "overdue-bill-1", "overdue-bill-2", "overdue-bill-3", "lost-device-1"];
  const summary = await cliJson(["run", "-d", "telecom", ...tasks, "--save-to", run, "--agent", ...(await agent())]);
  expect(summary).toMatchObject({ graded: 4, passed: 3, stopReasons: { goal_met: 3, agent_cannot_help: 1 } });
  const failed = (await recordsIn(run)).filter(({ status }) => status === "failed");
  expect(failed.map(({ taskId }) => taskId)).toEqual(["lost-device-1"]);
});

test("the example for a service with its own API keeps a session, and is priced", async () => {
  const { baseUrl, requests, close } = await startModelServer(async ({ session, tools }, { headers }) => {
    if (headers["x-api-key"] !== "key-of-5") return { status: 401, body: "" };
    if (session) await recallAt(Object(tools).url);
    const answer = session ? CLOSING : "Shall I recall parcel P1?";
    return { status: 200, body: { session: "s1", answer, tokens: { in: 500, out: 50 } } };
  });
  onTestFinished(close);
  vi.stubEnv("SUPPORT_URL", baseUrl).stubEnv("SUPPORT_API_KEY", "key-of-5");
  onTestFinished(() => void vi.unstubAllEnvs());
  const { summary } = await playedBy("examples/agents/own-api.ts", {
    agentMcp: true,
    agentPrice: { input: 2, output: 8 },
  });
  expect(summary).toMatchObject({ passed: 1, usage: { agent: { cost: 0.0028 } } });
  expect(requests).toMatchObject([{ text: "Please recall parcel P1." }, { session: "s1" }]);
});
