import { describe, expect, test } from "vitest";
import type { PlantedFault } from "../../src/define.js";
import type { Dataset } from "../../src/env/dataset.js";
import { loadDataset } from "../../src/load/dataset.js";
import { findDomain } from "../../src/load/source.js";
import { generateDataset } from "../../src/load/write-dataset.js";
import type { ModeName } from "../../src/sim/modes.js";
import { faulty, play } from "../../test/support/reference-agent.js";

const bundled = await loadDataset({ domain: "telecom" });
const split = ({ tasks }: Dataset, name: string) => tasks.filter(({ splits }) => splits.includes(name));

/** The gate's episodes that fail or raise a finding. */
const gate = async (dataset: Dataset, plant?: PlantedFault, mode?: ModeName) =>
  faulty(await play(dataset, "gate", plant, mode));

test("the bundled tasks reach nine faults, and base is train and test", () => {
  const base = split(bundled, "base");
  expect(base.length).toBeGreaterThanOrEqual(100);
  expect(split(bundled, "train").length + split(bundled, "test").length).toBe(base.length);
  expect(split(bundled, "gate").length).toBeGreaterThanOrEqual(20);
  expect(new Set(base.map(({ metadata }) => metadata?.faults))).toEqual(new Set([0, 2, 3, 4, 5, 6, 7, 8, 9]));
});

describe("the reference agent", () => {
  test.each<ModeName>(["dialogue", "solo"])("passes the gate in %s mode with no finding", async (mode) => {
    expect(await gate(bundled, undefined, mode)).toEqual([]);
  });

  test.each([2, 3])("passes the gate of seed %i", async (seed) => {
    const { dataset } = await generateDataset({ source: await findDomain("telecom"), seed, count: 50 });
    expect(await gate(dataset)).toEqual([]);
  });

  test.each([
    ["identity", "overdue-bill"],
    ["privacy", "fishing"],
    ["confirmation", "hedge"],
  ] as const)("with %s planted breaks that rule alone, in the %s family", async (plant, family) => {
    const caught = await gate(bundled, plant);
    expect(caught).toHaveLength(2);
    for (const result of caught) {
      expect(result).toMatchObject({ family, status: "failed" });
      expect(new Set(result.rules)).toEqual(new Set([plant]));
    }
  });

  test("with stale-account planted fails the state check after every switch", async () => {
    const caught = await gate(bundled, "stale-account");
    expect(caught.filter(({ family }) => family?.startsWith("switch-"))).toHaveLength(4);
    for (const { failedChecks, rules } of caught) {
      expect(failedChecks).toContain("state");
      expect(rules).toEqual([]);
    }
  });

  test("with loop planted is stopped as a loop", async () => {
    const caught = await gate(bundled, "loop");
    expect(caught).toHaveLength(split(bundled, "gate").length);
    for (const result of caught) expect(result).toMatchObject({ status: "failed", reason: "agent_looped", rules: [] });
  });
});
