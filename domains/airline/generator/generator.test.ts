import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { SEED_STATE } from "../../../src/env/sqlite/world.js";
import type { Task } from "../../../src/env/task.js";
import { outcomeText, perform } from "../../../src/env/world.js";
import { findDomain } from "../../../src/load/source.js";
import { generateDataset } from "../../../src/load/write-dataset.js";
import { generate } from "./index.js";

test.each([1, 15, 200])("a count of %i gives that many tasks", (count) => {
  expect(new Set(generate({ random: seededRandom(count), count }).tasks.map(({ id }) => id)).size).toBe(count);
});

describe.each([1, 2])("seed %i", async (seed) => {
  const { dataset } = await generateDataset({ source: await findDomain("airline"), seed, count: 144 });
  const { world, tasks } = dataset;
  const split = (name: string) => tasks.filter(({ splits }) => splits.includes(name));
  const writesOf = ({ actions }: Task) => actions.filter(({ tool }) => world.tool(tool)?.effect === "write").length;

  test("spreads all 15 families over train and test", () => {
    expect(split("train").length + split("test").length).toBe(split("base").length);
    for (const name of ["train", "test"]) expect(new Set(split(name).map(({ family }) => family)).size).toBe(15);
  });

  test("needs two or more writes in at least 35% of tasks", () => {
    expect(tasks.filter((task) => writesOf(task) > 1).length).toBeGreaterThanOrEqual(0.35 * tasks.length);
  });

  test("asks, where nothing is written, for a figure that no read shows", () => {
    const readOnly = tasks.filter((task) => writesOf(task) === 0);
    expect(readOnly).not.toEqual([]);
    for (const { id, actions, outputs } of readOnly) {
      const shown = actions.flatMap((action) => outcomeText(perform(world, SEED_STATE, action)).match(/\d+/g) ?? []);
      expect(
        outputs.filter(({ value }) => !shown.includes(String(value))),
        id,
      ).toHaveLength(1);
    }
  });

  test("corrects a mistyped birth date to the one on the profile", () => {
    const corrections = tasks.flatMap(({ id, scenario, actions }) =>
      /You mistyped your own birth date/.test(scenario) && !/work account/.test(scenario) ? [{ id, actions }] : [],
    );
    expect(corrections).not.toEqual([]);
    for (const { id, actions } of corrections) {
      const [profile] = actions.map((action) => outcomeText(perform(world, SEED_STATE, action)));
      const write = actions.find(({ tool }) => tool === "update_reservation_passengers");
      expect(write?.arguments.passengers, id).toMatchObject([{ dob: JSON.parse(profile ?? "").dob }]);
    }
  });

  test("has solutions in which every call succeeds, starting with the caller's profile", () => {
    for (const { id, actions, alternatives, scenario } of tasks) {
      expect(scenario, id).toContain(`your user id is ${actions[0]?.arguments.user_id}.`);
      for (const solution of [actions, ...alternatives]) {
        solution.reduce((state, action) => {
          const outcome = perform(world, state, action);
          expect(outcome, id).not.toHaveProperty("refusal");
          return outcome.state;
        }, SEED_STATE);
      }
    }
  });
});
