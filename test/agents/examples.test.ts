import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { cliJson, scratch } from "../support/cli.js";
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
