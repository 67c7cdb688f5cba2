import { describe, expect, test } from "vitest";
import { canonicalJson } from "../../../src/base/json.js";
import { seededRandom } from "../../../src/base/random.js";
import type { Action, TaskInput } from "../../../src/define.js";
import { BUNDLED } from "../../../src/load/bundled.js";
import { compose, type Kit } from "./compose.js";
import { Rulebook } from "./rulebook.js";

const COUNT = 120;
const HARD = Object.entries(BUNDLED).filter(([, { isHard }]) => isHard);

const share = <T>(items: readonly T[], holds: (item: T) => unknown) => items.filter(holds).length / items.length;
const inSplit = (tasks: readonly TaskInput[], split: string) => tasks.filter(({ splits }) => splits?.includes(split));
const combinationOf = ({ metadata }: TaskInput) => (metadata!.parts as string[]).toSorted().join();

function runsOf({ scenario }: TaskInput): string[] {
  const words =
    String(scenario)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.slice(4).map((_, at) => words.slice(at, at + 5).join(" "));
}

describe.each(HARD)("a fresh %s dataset", async (_, { load }) => {
  const { kit } = (await load()) as unknown as { kit: Kit<unknown> };
  const make = (seed: number, count = COUNT, difficulty?: number) =>
    compose(kit, { random: seededRandom(seed), count, difficulty });
  const { composed } = make(41);
  const tasks = composed.map(({ task }) => task);
  const [train, held] = [inSplit(tasks, "train"), inSplit(tasks, "test")];
  const writesIn = (actions: readonly Action[] = []) => actions.filter(({ tool }) => kit.writes.includes(tool));

  test("has 14 parts or more, 7 of them from level 1, and uses them all", () => {
    expect(kit.parts.length).toBeGreaterThanOrEqual(14);
    expect(kit.parts.filter(({ from }) => from === 1).length).toBeGreaterThanOrEqual(7);
    const used = new Set(tasks.flatMap(({ metadata }) => metadata!.parts as string[]));
    expect(kit.parts.map(({ name }) => name).filter((name) => !used.has(name))).toEqual([]);
  });

  test("has 150 articles or more on every seed", () => {
    const sizes = Array.from(
      { length: 50 },
      (_, seed) => new Rulebook(kit.charter, seededRandom(seed)).documents.length,
    );
    expect(Math.min(...sizes)).toBeGreaterThanOrEqual(150);
  });

  test("words its test scenarios unlike those of train", () => {
    const seen = new Set(train.flatMap(runsOf));
    const shares = held.map((task) => share(runsOf(task), (run) => seen.has(run))).sort((a, b) => a - b);
    expect(shares[Math.floor(shares.length / 2)]).toBeLessThanOrEqual(0.4);
  });

  test("seldom has a test task with the write tools of a training task", () => {
    const toolsOf = ({ actions }: TaskInput) =>
      writesIn(actions as Action[])
        .map(({ tool }) => tool)
        .sort()
        .join();
    const seen = new Set(train.map(toolsOf));
    expect(share(held, (task) => seen.has(toolsOf(task)))).toBeLessThanOrEqual(0.25);
  });

  test("seldom repeats a combination of parts from another seed's test split", () => {
    const others = make(42).composed.map(({ task }) => task);
    const seen = new Set(inSplit(others, "test").map(combinationOf));
    expect(share(held, (task) => seen.has(combinationOf(task)))).toBeLessThanOrEqual(0.25);
  });

  test("is seldom solved with another seed's articles", () => {
    const other = new Rulebook(kit.charter, seededRandom(43));
    const deedsOf = (actions: unknown) =>
      writesIn(actions as Action[])
        .map((action) => canonicalJson(action))
        .sort()
        .join();
    const solved = share(composed, ({ task, solveWith }) => {
      const key = solveWith(other);
      return key && [task.actions, ...(task.alternatives ?? [])].map(deedsOf).includes(deedsOf(key.actions));
    });
    expect(solved).toBeLessThanOrEqual(0.1);
  });

  test.each([1, 2, 3, 4, 5])("can be made of level %i alone", (level) => {
    for (const seed of [44, 45, 46]) {
      const made = make(seed, 10, level).composed.map(({ task }) => task);
      expect(inSplit(made, `level-${level}`)).toHaveLength(10);
    }
  });
});
