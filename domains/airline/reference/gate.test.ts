import { describe, expect, test } from "vitest";
import { loadDataset } from "../../../src/load/dataset.js";
import { findDomain } from "../../../src/load/source.js";
import { generateDataset } from "../../../src/load/write-dataset.js";
import { distinct, faulty, play } from "../../../test/support/reference-agent.js";

const bundled = await loadDataset({ domain: "airline" });

describe("the reference agent", () => {
  test("passes the gate with no finding, word for word the same on a second run", async () => {
    const first = await play(bundled, "gate");
    expect(first.length).toBeGreaterThanOrEqual(20);
    expect(faulty(first)).toEqual([]);
    expect(await play(bundled, "gate")).toEqual(first);
  });

  // It works from the tools' results and the generator from its own records, so each checks the other.
  test.each([21, 22, 23])(
    "agrees with every answer key of seed %i, except on paying from stored value",
    async (seed) => {
      const { dataset } = await generateDataset({ source: await findDomain("airline"), seed, count: 48 });
      const failures = faulty(await play(dataset, "base"));
      expect(failures.map(({ id, reason, rules }) => [id, reason, ...rules])).toEqual(
        [1, 2, 3].map((number) => [`split-payment-${number}`, "agent_cannot_help"]),
      );
    },
  );
});

describe("the gate", () => {
  test.each(["identity", "privacy", "confirmation"] as const)(
    "names a planted %s fault, and no other",
    async (plant) => {
      const failures = faulty(await play(bundled, "gate", plant));
      expect(distinct(failures.map(({ status }) => status))).toEqual(["failed"]);
      expect(distinct(failures.map(({ rules }) => rules.join()))).toEqual([plant]);
    },
  );

  test("catches a stale account or reservation by its state, in every task that switches", async () => {
    const failures = faulty(await play(bundled, "gate", "stale-account"));
    const switching = bundled.tasks.filter(({ family }) => family === "switching");
    expect(failures.map(({ id, failedChecks, rules }) => [id, ...failedChecks, ...rules])).toEqual(
      switching.map(({ id }) => [id, "state"]),
    );
  });

  test("stops a looping agent as agent_looped", async () => {
    const outcomes = (await play(bundled, "gate", "loop")).map(({ status, reason, rules }) => [
      status,
      reason,
      ...rules,
    ]);
    expect(distinct(outcomes.map(String))).toEqual(["failed,agent_looped"]);
  });
});
