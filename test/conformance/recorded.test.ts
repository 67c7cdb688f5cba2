import { describe, expect, it } from "vitest";
import { z } from "zod";
import { regrade } from "../../src/regrade/regrade.js";
import { exportRun } from "../../src/report/export/export.js";
import { withRunFile } from "../../src/store/run-file.js";
import { scratch, TAU2 } from "../support/cli.js";
import { materialPath, readMaterial } from "../support/tau2-material.js";

const path = scratch();

const figuresSchema = z.record(
  z.string(),
  z.object({ episodes: z.int(), passed: z.int(), pass_hat_k: z.record(z.string(), z.number()) }),
);
const figures = TAU2 ? Object.entries(figuresSchema.parse(readMaterial("recorded", "expected.json"))) : [];

/** Calls that change a cancelled reservation, which τ²-bench accepts and we refuse (A5, A6). */
const CORRECTED_CALLS: Record<string, number> = { "airline-qwen2.5-7b-1.json.gz": 6 };

const verdictsIn = (run: string) =>
  withRunFile(run, "read", (file) => Array.from(file.outlines(), ({ id, status, stop }) => [id, status, stop.reason]));

describe.skipIf(!TAU2)("conversations of real models, recorded by τ²-bench and τ-bench", () => {
  it("are 679 episodes in 22 files, and 200 in the original's", () => {
    expect(figures).toHaveLength(23);
    expect(figures.reduce((sum, [, { episodes }]) => sum + episodes, 0)).toBe(879);
  });

  it.each(figures)("%s keeps its verdicts and figures, also through an export", async (name, expected) => {
    const tau2Data = materialPath("data");
    const summary = await regrade(materialPath("recorded", name), { tau2Data, saveTo: path() });
    expect(summary).toMatchObject({
      planned: expected.episodes,
      graded: expected.episodes,
      passed: expected.passed,
      changed: 0,
      errorFlagMismatches: CORRECTED_CALLS[name] ?? 0,
      replayed: !name.startsWith("tau1"),
    });
    const closeTo = Object.entries(expected.pass_hat_k).map(([k, rate]) => [k, expect.closeTo(rate, 9)]);
    expect(summary.passHatK).toEqual(Object.fromEntries(closeTo));

    await exportRun(summary.run, "tau2", path("export.json"), { warn: expect.fail });
    const again = await regrade(path("export.json"), { tau2Data, saveTo: path() });
    expect(await verdictsIn(again.run)).toEqual(await verdictsIn(summary.run));
  });
});
