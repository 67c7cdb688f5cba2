import { describe, expect, it } from "vitest";
import { mean } from "../base/collections.js";
import { type Random, seededRandom } from "../base/random.js";
import { type Scores, standings } from "./best.js";
import { differenceInterval, excludesZero } from "./intervals.js";

const TABLES = Number(process.env.TAUSIM_TEST_COVERAGE_RUNS ?? 200);
// Three standard errors allow for the noise of the simulation itself.
const MOST_ERRORS = 0.05 + 3 * Math.sqrt((0.05 * 0.95) / TABLES);

interface Case {
  runs: number;
  domains?: number;
  tasks: number;
  trials: number;
  /** A run's chance of passing a trial of a task, whose `ease` all runs share. */
  chance(ease: number, random: Random): number;
}

const alike: Case["chance"] = (ease) => ease;
const ownStrengths: Case["chance"] = (_, random) => Number(random.next() < 0.5);

function groupsOf({ runs, domains = 1, tasks, trials, chance }: Case, random: Random, handicap = 0): Scores[][] {
  const groups = Array.from({ length: domains }, (_, domain) => {
    const eases = Array.from({ length: tasks }, random.next);
    return Array.from({ length: runs }, (_, run) =>
      eases.map((ease, task): [string, number] => {
        const passes = chance(ease, random) * (run === 0 ? 1 - handicap : 1);
        return [`${domain} ${task}`, mean(Array.from({ length: trials }, () => Number(random.next() < passes)))];
      }),
    );
  });
  const pooled = Array.from({ length: domains > 1 ? runs : 0 }, (_, run) =>
    groups.flatMap((group) => group[run] ?? []),
  );
  return [...groups, pooled].map((group) => group.map((scores) => new Map(scores)));
}

/** How often a table calls any run worse than the best: as it is corrected, and as it would with less correction. */
function errorRates(name: string, setting: Case) {
  const random = seededRandom(name);
  const tables = Array.from({ length: TABLES }, () => {
    const groups = groupsOf(setting, random);
    const { of } = standings(groups);
    const differences = groups.flatMap((group) => {
      const best = group.find((scores) => of.get(scores)?.isBest);
      const others = group.filter((scores) => scores !== best);
      return others.map((scores) => [...scores].map(([task, value]) => value - (best?.get(task) ?? 0)));
    });
    const errs = (comparisons: number) =>
      differences.some((each) => excludesZero(differenceInterval(each, comparisons)));
    return [[...of.values()].some(({ exceedsNoise }) => exceedsNoise), errs(differences.length), errs(1)];
  });
  const [corrected = 1, forThoseShown = 0, uncorrected = 0] = [0, 1, 2].map((at) =>
    mean(tables.map((errs) => Number(errs[at]))),
  );
  return { corrected, forThoseShown, uncorrected };
}

describe("the share of tables that call one of several equal runs worse than the best", () => {
  it.for<[string, Case]>([
    ["2 runs, 50 tasks, 4 trials", { runs: 2, tasks: 50, trials: 4, chance: alike }],
    ["2 runs, 200 tasks, own strengths", { runs: 2, tasks: 200, trials: 1, chance: ownStrengths }],
    ["5 runs, 15 tasks, 1 trial", { runs: 5, tasks: 15, trials: 1, chance: alike }],
    ["5 runs, 50 tasks, 4 trials", { runs: 5, tasks: 50, trials: 4, chance: alike }],
    ["10 runs, 100 tasks, own strengths", { runs: 10, tasks: 100, trials: 1, chance: ownStrengths }],
    ["4 runs, 3 domains, 50 tasks, own strengths", { runs: 4, domains: 3, tasks: 50, trials: 1, chance: ownStrengths }],
  ])("is at most 5 in 100 with %s", async ([name, setting], { annotate }) => {
    const rates = errorRates(name, setting);
    await annotate(JSON.stringify(rates));
    expect(rates.corrected).toBeLessThan(MOST_ERRORS);
    if (setting.runs >= 10) expect(rates.uncorrected).toBeGreaterThan(0.4);
  });
});

it("still finds a run that is truly worse", async ({ annotate }) => {
  const random = seededRandom("worse");
  const found = Array.from({ length: TABLES }, () => {
    const [group = []] = groupsOf({ runs: 5, tasks: 50, trials: 4, chance: alike }, random, 0.4);
    return Number([...standings([group]).of.values()][0]?.exceedsNoise);
  });
  await annotate(`found in ${mean(found)}`);
  expect(mean(found)).toBeGreaterThan(0.75);
});
