import { describe, expect, it } from "vitest";
import { z } from "zod";
import { cliJson, scratch, TAU2 } from "../support/cli.js";
import { startReplayServer } from "../support/replay-server.js";
import { materialPath, readMaterial } from "../support/tau2-material.js";

const path = scratch();

const runSchema = z.object({ recording: z.string(), modelCalls: z.int(), passed: z.record(z.string(), z.boolean()) });
const replaySchema = z.object({ runs: z.record(z.string(), runSchema) });

describe.skipIf(!TAU2)("recorded models, played back through the live loop", () => {
  it.for([
    ["airline", 0],
    ["retail", 0],
    ["telecom", 0],
    ["airline", 0.2],
  ] as const)(
    "give τ²-bench's verdicts on %s, with a share of %d of the requests failing",
    async ([domain, faults], { annotate }) => {
      const { recording, modelCalls, passed } = runSchema.parse(
        replaySchema.parse(readMaterial("replay.json")).runs[domain],
      );
      const { baseUrl: url, stats } = await startReplayServer(domain, recording, ["--faults", `${faults}`]);
      const { run } = await cliJson([
        ...["run", "--domain", domain, "--tau2-data", materialPath("data"), "--save-to", path()],
        ...["--agent-llm", "agent", "--agent-base-url", url, "--user-llm", "user", "--user-base-url", url],
        ...["--task-ids", ...Object.keys(passed)],
      ]);
      const episodes: { taskId: string; status: string }[] = (await cliJson(["report", run, "--episodes"])).episodes;
      expect(Object.fromEntries(episodes.map(({ taskId, status }) => [taskId, status]))).toEqual(
        Object.fromEntries(Object.entries(passed).map(([id, pass]) => [id, pass ? "passed" : "failed"])),
      );
      const served = await stats();
      await annotate(`${served.faults} of ${served.requests} requests failed`);
      expect(served).toMatchObject({ unmatched: 0, answered: modelCalls });
      expect(served.faults / served.requests).toBeGreaterThanOrEqual(faults / 2);
    },
  );
});
