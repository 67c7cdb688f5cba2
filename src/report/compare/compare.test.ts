import { expect, it } from "vitest";
import { type MadeUp, runWith } from "../../../test/support/made-up-run.js";
import { differenceInterval } from "../../stats/intervals.js";
import { withRunFile } from "../../store/run-file.js";
import { compareRuns } from "./compare.js";
import { comparisonText } from "./text.js";

const compare = (a: string, b: string) =>
  withRunFile(a, "read", (first) => withRunFile(b, "read", (second) => compareRuns(first, second)));

it("gives the paired difference for each k, over the shared tasks only", async () => {
  const comparison = await compare(runWith("PF FF PP PP PP"), runWith("PP PF PF PP", {}, 2));
  expect(comparison.passHatK).toEqual({
    1: { a: 0.625, b: 0.75, difference: 0.125, interval: differenceInterval([0.5, 0.5, -0.5, 0]), exceedsNoise: false },
    2: { a: 0.5, b: 0.5, difference: 0, interval: differenceInterval([1, 0, -1, 0]), exceedsNoise: false },
  });
  expect(comparison).toMatchObject({
    sharedTasks: 4,
    a: { episodes: 8, unsharedTasks: 1, cost: 4, stopReasons: { goal_met: 5, user_gave_up: 3 } },
    b: { episodes: 8, unsharedTasks: 0, cost: 16, stopReasons: { goal_met: 6, user_gave_up: 2 } },
    conclusion: expect.stringMatching(/12\.5 points above.*within noise/),
    warnings: [],
  });
  expect(comparisonText(comparison)).toMatch(/user_gave_up +3 \(37\.5%\) +2 \(25\.0%\)\nCost +\$4\.00 +\$16\.00/);
});

it("says what the runs could have detected, and what a smaller difference needs", async () => {
  const run = runWith("PP FF ".repeat(25).trim());
  expect(comparisonText(await compare(run, run))).toMatch(
    /of 16\.6 points at least 80% of the time\.\nTo detect +Tasks at 2 trials .*\n10\.0 points +86 +86 +86\n/,
  );
});

it("lists the tasks that moved between never, sometimes and always, largest change first", async () => {
  const { flipped } = await compare(runWith("PPF FFF FFF PFF PPP"), runWith("PPP PPF PPP PPF PFF"));
  expect(flipped.fixed.map(({ taskId }) => taskId)).toEqual(["task2", "task1", "task0"]);
  expect(flipped.broken).toMatchObject([{ taskId: "task4", a: { passed: 3 }, b: { passed: 1, graded: 3 } }]);
});

it("tells a steady difference from noise, in either direction", async () => {
  const [weak, strong] = [runWith("F P ".repeat(15).trim()), runWith("P ".repeat(30).trim())];
  expect((await compare(weak, strong)).conclusion).toMatch(/50\.0 points above.*more than noise/);
  expect((await compare(strong, weak)).conclusion).toMatch(/50\.0 points below.*more than noise/);
  expect((await compare(weak, weak)).conclusion).toMatch(/the same as.*within noise/);
});

it("leaves out lost episodes, says so, and stops k at the fewest graded trials", async () => {
  const comparison = await compare(runWith("PP PL LL"), runWith("PP PP FF", {}, null));
  expect(comparison).toMatchObject({ sharedTasks: 2, b: { cost: null }, warnings: [{ about: "incomplete" }] });
  expect(Object.keys(comparison.passHatK)).toEqual(["1"]);
});

it.each<[string, MadeUp]>([
  ["user", { user: "another-model" }],
  ["dataset", { fingerprints: { dataset: "d2" } }],
  ["grader", { fingerprints: { grader: "g2" } }],
  ["tasks", { task: { scenario: "You want a toaster." } }],
])("warns when the %s is not the same", async (about, options) => {
  expect((await compare(runWith("P F"), runWith("P F", options))).warnings).toMatchObject([{ about }]);
});

it("refuses runs of two domains whose task ids merely coincide", async () => {
  await expect(compare(runWith("P F"), runWith("P F", { domain: "bank" }))).rejects.toThrow("share no graded task");
});
