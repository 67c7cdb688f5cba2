import type { Participant, PlantedFault } from "tausim";
import { describe, expect, test } from "vitest";
import type { Dataset } from "../../src/env/dataset.js";
import type { Task } from "../../src/env/task.js";
import { grade } from "../../src/grade/grade.js";
import { loadDataset } from "../../src/load/dataset.js";
import { findDomain } from "../../src/load/source.js";
import { generateDataset } from "../../src/load/write-dataset.js";
import { converse } from "../../src/sim/converse.js";
import { scriptUser } from "../../src/sim/participants/script/script.js";
import { type Mode, stageFor } from "../../src/sim/stage.js";
import { startEpisode } from "../../src/sim/start.js";
import { followRequest } from "./customer/follow-request.js";
import { referenceAgent } from "./reference/index.js";

const bundled = await loadDataset({ domain: "telecom" });
const split = ({ tasks }: Dataset, name: string) => tasks.filter(({ splits }) => splits.includes(name));

async function play(dataset: Dataset, task: Task, agent: Participant, mode?: Mode) {
  const stage = stageFor(dataset, task, { mode });
  const user = task.script && scriptUser(task.script, { followRequest });
  const { stop, ...episode } = await converse(stage, startEpisode(stage, 0), { agent, user });
  if (!stop) throw new Error(`${task.id} did not end`);
  const { status, checks, findings } = await grade(stage, { ...episode, stop });
  return {
    task,
    status,
    stop: stop.reason,
    failedChecks: checks.filter(({ passed }) => !passed).map(({ kind }) => kind),
    rules: findings.map(({ rule }) => rule),
  };
}

/** The gate's episodes that fail or raise a finding. */
async function gate(dataset: Dataset, plant?: PlantedFault, mode?: Mode) {
  const agent = referenceAgent({ plant });
  const results = await Promise.all(split(dataset, "gate").map((task) => play(dataset, task, agent, mode)));
  return results.filter(({ status, rules }) => status !== "passed" || rules.length > 0);
}

test("the bundled tasks reach nine faults, and base is train and test", () => {
  const base = split(bundled, "base");
  expect(base.length).toBeGreaterThanOrEqual(100);
  expect(split(bundled, "train").length + split(bundled, "test").length).toBe(base.length);
  expect(split(bundled, "gate").length).toBeGreaterThanOrEqual(20);
  expect(new Set(base.map(({ metadata }) => metadata?.faults))).toEqual(new Set([0, 2, 3, 4, 5, 6, 7, 8, 9]));
});

describe("the reference agent", () => {
  test.each<Mode>(["dialogue", "solo"])("passes the gate in %s mode with no finding", async (mode) => {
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
      expect(result).toMatchObject({ task: { family }, status: "failed" });
      expect(new Set(result.rules)).toEqual(new Set([plant]));
    }
  });

  test("with stale-account planted fails the state check after every switch", async () => {
    const caught = await gate(bundled, "stale-account");
    expect(caught.filter(({ task }) => task.family?.startsWith("switch-"))).toHaveLength(4);
    for (const { failedChecks, rules } of caught) {
      expect(failedChecks).toContain("state");
      expect(rules).toEqual([]);
    }
  });

  test("with loop planted is stopped as a loop", async () => {
    const caught = await gate(bundled, "loop");
    expect(caught).toHaveLength(split(bundled, "gate").length);
    for (const result of caught) expect(result).toMatchObject({ status: "failed", stop: "agent_looped", rules: [] });
  });
});
