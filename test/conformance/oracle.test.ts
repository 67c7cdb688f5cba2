import { describe, expect, it } from "vitest";
import { run } from "../../src/run/run.js";
import { scratch, TAU2 } from "../support/cli.js";
import { materialPath } from "../support/tau2-material.js";

const path = scratch();

describe.skipIf(!TAU2)("the oracle on τ²-bench's tasks", () => {
  it.each([
    { domain: "airline", split: "base", mode: "dialogue", passed: 50, ungraded: 0 },
    { domain: "retail", split: "base", mode: "dialogue", passed: 74, ungraded: 40 },
    { domain: "telecom", split: "full", mode: "dialogue", passed: 2285, ungraded: 0 },
    { domain: "telecom-workflow", split: "base", mode: "solo", passed: 114, ungraded: 0 },
  ] as const)(
    "passes $domain's $split split, as far as that needs no judge",
    async ({ domain, split, mode, ...counts }) => {
      const options = { domain, mode, agent: "oracle", taskSplitName: split, tau2Data: materialPath("data") };
      const summary = await run({ ...options, saveTo: path() }, { onWarning() {} });
      expect(summary).toMatchObject({ ...counts, planned: counts.passed + counts.ungraded });
    },
  );
});
