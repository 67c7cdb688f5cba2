import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.js";
import { SEED_STATE } from "../../../src/env/sqlite/world.js";
import { perform } from "../../../src/env/world.js";
import { findDomain } from "../../../src/load/source.js";
import { generateDataset } from "../../../src/load/write-dataset.js";
import { invariants } from "../invariants.js";
import { generate } from "./index.js";

const source = await findDomain("retail");

test.each([1, 17, 300])("makes %i tasks for base when asked to", (count) => {
  const { tasks } = generate({ random: seededRandom(count), count });
  expect(tasks.filter(({ splits }) => splits?.includes("base"))).toHaveLength(count);
});

describe.each([1, 2])("the dataset of seed %i", async (seed) => {
  const { world, tasks } = (await generateDataset({ source, seed, count: 136 })).dataset;
  const base = tasks.filter(({ splits }) => splits.includes("base"));
  const familiesIn = (split: string) =>
    new Set(base.filter(({ splits }) => splits.includes(split)).map(({ family }) => family));

  test("divides base into train and test, with every family in both", () => {
    expect(base.filter(({ splits }) => splits.includes("train") === splits.includes("test"))).toEqual([]);
    expect(familiesIn("base").size).toBeGreaterThanOrEqual(10);
    expect(familiesIn("train")).toEqual(familiesIn("base"));
    expect(familiesIn("test")).toEqual(familiesIn("base"));
  });

  test("has two or more writes in over 35% of its tasks", () => {
    const several = base.filter(({ actions }) => actions.filter(({ tool }) => world.tool(tool)?.effect === "write")[1]);
    expect(several.length / base.length).toBeGreaterThan(0.35);
  });

  test("has solutions that verify the caller first, run without a refusal and keep the invariants", () => {
    for (const { id, actions, alternatives } of tasks) {
      for (const solution of [actions, ...alternatives]) {
        expect(solution[0]?.tool, id).toMatch(/^find_user_id/);
        let state = SEED_STATE;
        for (const action of solution) {
          const outcome = perform(world, state, action);
          expect(outcome.ok || outcome.refusal, id).toBe(true);
          state = outcome.state;
        }
        const broken = Object.entries(invariants).filter(([rule, holds]) => !world.inspect(state, rule, holds));
        expect(broken, id).toEqual([]);
      }
    }
  });
});
