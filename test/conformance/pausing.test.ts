import { describe, expect, it } from "vitest";
import { resume, run } from "../../src/index.js";
import { scratch, TAU2 } from "../support/cli.js";
import { startReplayServer } from "../support/replay-server.js";
import { timelessRecordsIn } from "../support/run-records.js";
import { materialPath, readMaterial } from "../support/tau2-material.js";

type Replays = { runs: Record<string, { recording: string; modelCalls: number; passed: Record<string, boolean> }> };

const path = scratch();

describe.skipIf(!TAU2)("pausing on recorded traffic", () => {
  it.each(["airline", "telecom"])("changes no transcript or verdict of %s, and repeats no request", async (domain) => {
    const { recording = "", modelCalls = 0, passed = {} } = (readMaterial("replay.json") as Replays).runs[domain] ?? {};
    const { models, stats } = await startReplayServer(domain, recording);
    const options = { domain, tau2Data: materialPath("data"), taskIds: Object.keys(passed), models };
    const [straight, paused] = [path(), path()];

    await run({ ...options, saveTo: straight });
    expect(await stats()).toMatchObject({ requests: modelCalls, unmatched: 0 });

    expect((await run({ ...options, limits: { maxSteps: 6 }, saveTo: paused })).paused).toBeGreaterThan(0);
    expect((await resume(paused, { limits: { maxSteps: 17 } })).paused).toBeGreaterThan(0);
    await resume(paused, { limits: { maxSteps: 200 } });
    expect(await stats()).toMatchObject({ requests: 2 * modelCalls, unmatched: 0 });
    expect(await timelessRecordsIn(paused)).toEqual(await timelessRecordsIn(straight));
  });
});
