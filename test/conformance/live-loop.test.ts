import { describe, expect, it } from "vitest";
import { z } from "zod";
import { cliJson, scratch, TAU2 } from "../support/cli.js";
import { startReplayServer } from "../support/replay-server.js";
import { materialPath, readMaterial } from "../support/tau2-material.js";

const path = scratch();

const runSchema = z.object({ recording: z.string(), modelCalls: z.int(), passed: z.record(z.string(), z.boolean()) });
const replaySchema = z.object({ runs: z.record(z.string(), runSchema) });

describe.skipIf(!TAU2)("recorded models, played back through the live loop", () => {
  it.each(["airline", "retail", "telecom"])("give τ²-bench's verdicts on %s", async (domain) => {
    const { recording, modelCalls, passed } = runSchema.parse(
      replaySchema.parse(readMaterial("replay.json")).runs[domain],
    );
    const { baseUrl: url, stats } = await startReplayServer(domain, recording);
    const { run } = await cliJson([
      ...["run", "--domain", domain, "--tau2-data", materialPath("data"), "--save-to", path()],
      ...["--agent-llm", "agent", "--agent-base-url", url, "--user-llm", "user", "--user-base-url", url],
      ...["--task-ids", ...Object.keys(passed)],
    ]);
    const episodes: { taskId: string; status: string }[] = (await cliJson(["report", run, "--episodes"])).episodes;
    expect(Object.fromEntries(episodes.map(({ taskId, status }) => [taskId, status]))).toEqual(
      Object.fromEntries(Object.entries(passed).map(([id, pass]) => [id, pass ? "passed" : "failed"])),
    );
    expect(await stats()).toMatchObject({ unmatched: 0, answered: modelCalls });
  });
});
