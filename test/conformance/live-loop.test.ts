import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { describe, expect, it, onTestFinished } from "vitest";
import { z } from "zod";
import { cliJson, scratch, TAU2 } from "../support/cli.js";
import { materialPath, readMaterial } from "../support/tau2-material.js";

const path = scratch();

const runSchema = z.object({ recording: z.string(), modelCalls: z.int(), passed: z.record(z.string(), z.boolean()) });
const replaySchema = z.object({ runs: z.record(z.string(), runSchema) });

/** Serves a recording's two sides as the models "agent" and "user", on loopback. */
async function startReplayServer(recording: string, domain: string): Promise<string> {
  const tasks = materialPath("data", "tau2", "domains", domain, "tasks.json");
  const script = materialPath("..", "tools", "replay-server.mjs");
  const server = spawn(process.execPath, [script, materialPath(recording), "--tasks", tasks], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void server.kill());
  const [line] = await once(createInterface(server.stdout), "line");
  return JSON.parse(line).baseUrl;
}

describe.skipIf(!TAU2)("recorded models, played back through the live loop", () => {
  it.each(["airline", "retail", "telecom"])("give τ²-bench's verdicts on %s", async (domain) => {
    const { recording, modelCalls, passed } = runSchema.parse(
      replaySchema.parse(readMaterial("replay.json")).runs[domain],
    );
    const url = await startReplayServer(recording, domain);
    const { run } = await cliJson([
      ...["run", "--domain", domain, "--tau2-data", materialPath("data"), "--save-to", path()],
      ...["--agent-llm", "agent", "--agent-base-url", url, "--user-llm", "user", "--user-base-url", url],
      ...["--task-ids", ...Object.keys(passed)],
    ]);
    const episodes: { taskId: string; status: string }[] = (await cliJson(["report", run, "--episodes"])).episodes;
    expect(Object.fromEntries(episodes.map(({ taskId, status }) => [taskId, status]))).toEqual(
      Object.fromEntries(Object.entries(passed).map(([id, pass]) => [id, pass ? "passed" : "failed"])),
    );
    expect(await (await fetch(new URL("/stats", url))).json()).toMatchObject({ unmatched: 0, answered: modelCalls });
  });
});
