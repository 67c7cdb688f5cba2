import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { canonicalJson } from "../../../src/base/json.js";
import { seededRandom } from "../../../src/base/random.js";
import type { Action, TaskInput } from "../../../src/define.js";
import { documentTools } from "../../../src/env/documents.js";
import type { Context } from "../../../src/env/tool.js";
import { BUNDLED } from "../../../src/load/bundled.js";
import { PRECEDENCE } from "./articles.js";
import { compose, type Kit } from "./compose.js";
import { SPONSORS } from "./programmes.js";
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

  test.each([1, 2, 3])(
    "lists every article on a rule, a programme or a kind of bulletin in one search, on seed %i",
    async (seed) => {
      const { documents, memberships } = new Rulebook(kit.charter, seededRandom(seed));
      const [search] = documentTools(documents);
      const names = [
        ...kit.charter.rules.map(({ name }) => `${name}:`),
        ...memberships.programmes.map(({ name }) => `${name} programme`),
        ...SPONSORS.map((sponsor) => `${sponsor} bulletin`),
      ];
      for (const query of names) {
        const found = String(await search!.run({ query, limit: 20 }, {} as Context));
        const own = documents.filter(({ title }) => title.toLowerCase().startsWith(query.toLowerCase()));
        expect(own.length, query).toBeGreaterThan(0);
        expect(own.filter(({ id }) => !found.includes(`${id}:`))).toEqual([]);
      }
    },
  );

  test("has every article that another names", () => {
    const { articles, rules } = kit.charter;
    const texts = [...Object.values(articles), ...rules.map(({ about }) => about)];
    const named = texts.flatMap((text) => [...text.matchAll(/"([A-Z][^"]+)"/g)].map(([, title]) => title!));
    expect(named.length).toBeGreaterThan(5);
    expect(named.filter((title) => !(title in articles))).toEqual([]);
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

test.each(HARD)("the policy of %s gives today's date and the order of precedence", async (name, { load }) => {
  const { kit } = (await load()) as unknown as { kit: Kit<unknown> };
  const policy = readFileSync(new URL(`../../../data/${name}/policy.md`, import.meta.url), "utf8");
  const { today } = kit.charter;
  const spelt = new Date(today).toLocaleDateString("en-US", { dateStyle: "long", timeZone: "UTC" });
  expect(policy).toMatch(new RegExp(`${today}|${spelt}`));
  expect(policy).toContain(PRECEDENCE);
});
