import { parse } from "csv-parse/sync";
import { expect, it } from "vitest";
import { runWith } from "../../../test/support/made-up-run.js";
import { differenceInterval } from "../../stats/intervals.js";
import { withRunFile } from "../../store/run-file.js";
import { comparedRun } from "../compare/compared-run.js";
import { TABLE_FORMATS } from "./formats.js";
import { tableOf } from "./table.js";

const tabled = async (paths: string[], k?: number) =>
  tableOf(await Promise.all(paths.map((path) => withRunFile(path, "read", comparedRun))), k);

const times = (count: number, word: string) => Array(count).fill(word).join(" ");

it("gives each run's scores, cost, steps, failures and families as a JSON value", async () => {
  const task = (id: string) => ({ family: id === "task2" ? undefined : "returns" });
  const table = await tabled([runWith("PP PF FF", { name: "small", task })]);
  expect(JSON.parse(JSON.stringify(table))).toEqual(table);
  expect(table).toMatchObject({ domains: ["shop"], overall: [], comparisons: 0, warnings: [] });
  expect(table.rows).toMatchObject([
    {
      name: "small",
      passHatK: { 1: 0.5, 2: 1 / 3 },
      cost: 3,
      costPerEpisode: 0.5,
      steps: 4,
      families: [
        { family: "returns", tasks: 2, passHatK: { 1: 0.75, 2: 0.5 } },
        { family: null, tasks: 1, passHatK: { 1: 0, 2: 0 } },
      ],
      versusBest: null,
    },
  ]);
});

it("holds each run against the best of its domain, corrected for every pair", async () => {
  const { rows, comparisons } = await tabled([
    runWith(times(20, "F P"), { name: "weak" }),
    runWith(times(40, "P"), { name: "strong" }),
    runWith(`F ${times(39, "P")}`, { name: "close" }),
  ]);
  expect(comparisons).toBe(3);
  const halves = Array.from({ length: 40 }, (_, at) => (at % 2) - 1);
  expect(rows.map(({ versusBest }) => versusBest)).toMatchObject([
    { isBest: false, difference: -0.5, interval: differenceInterval(halves, 3), exceedsNoise: true },
    { isBest: true, difference: 0, exceedsNoise: false },
    { isBest: false, difference: -0.025, exceedsNoise: false },
  ]);
});

it("compares by the k that is asked for, and leaves out a run with too few trials", async () => {
  const runs = [runWith("PF PF PF", { name: "flaky" }), runWith("PP FF FF", { name: "steady" }), runWith("F F F")];
  const bests = async (k: number) => (await tabled(runs, k)).rows.map(({ versusBest }) => versusBest?.isBest);
  expect(await bests(1)).toEqual([true, false, false]);
  expect(await bests(2)).toEqual([false, true, undefined]);
  expect((await tabled(runs, 2)).warnings).toMatchObject([{ text: "shop: reference has too few trials for pass^2." }]);
});

it("pools the domains of each name that has them all", async () => {
  const table = await tabled([
    runWith("P P P F", { name: "a" }),
    runWith("F", { name: "a", domain: "bank" }),
    runWith("P F F F", { name: "b" }),
    runWith("P", { name: "b", domain: "bank" }),
    runWith("P P P P", { name: "only one" }),
  ]);
  expect(table.comparisons).toBe(3 + 1 + 1);
  expect(table.overall).toMatchObject([
    { name: "a", tasks: 5, passHatK: { 1: 0.6 }, meanOfDomains: 0.375, versusBest: { isBest: true } },
    { name: "b", tasks: 5, passHatK: { 1: 0.4 }, meanOfDomains: 0.625, versusBest: { difference: -0.2 } },
  ]);
  expect(TABLE_FORMATS.text(table)).toMatch(
    /Run +shop +bank +Mean of domains +All tasks\na +0\.750 +0\.000 +0\.375 +0\.600/,
  );
});

it("warns of runs that do not compare, and does not crown one for having only easy tasks", async () => {
  const { rows, warnings } = await tabled([
    runWith("P P P F", { name: "whole" }),
    runWith("P", { name: "sample", user: "another-model" }),
    runWith("P F F F", { name: "weak" }),
  ]);
  expect(rows.map(({ versusBest }) => versusBest?.isBest)).toEqual([true, false, false]);
  expect(warnings).toEqual([
    { about: "user", text: expect.stringContaining("user-model in whole, another-model in sample") },
    { about: "tasks", text: expect.stringContaining("whole graded 4 tasks and sample 1. They share 1") },
  ]);
});

it("tells unnamed runs apart by their files, and shows one with nothing graded", async () => {
  const paths = [runWith("P F"), runWith("L L", {}, null)];
  const table = await tabled(paths);
  expect(table.rows.map(({ name }) => name)).toEqual(paths.map((path) => `reference (${path})`));
  expect(table.rows[1]).toMatchObject({ passHatK: {}, steps: null, cost: null, versusBest: null });
  for (const write of Object.values(TABLE_FORMATS)) expect(write(table)).not.toMatch(/NaN|undefined|null/);
});

it("keeps names as text in every format", async () => {
  const name = "=1+1 | <b>*x*</b> [a](b) & 5% \\input{f} $_\nnext";
  const table = await tabled([runWith("P F", { name, task: { family: "[@all]" } }), runWith("P P", { name: "b" })]);
  const [row] = parse<Record<string, string>>(TABLE_FORMATS.csv(table), { columns: true });
  expect(row).toMatchObject({ name: `'${name}`, "pass^1": "0.5", minus_best: "-0.5", "pass^1 of [@all]": "0.5" });
  expect(TABLE_FORMATS.markdown(table)).toContain(
    String.raw`| =1+1 \| \<b\>\*x\*\</b\> \[a\](b) \& 5% \\input{f} \$\_ next | shop | 2 | 0.500 (`,
  );
  const latex = TABLE_FORMATS.latex(table);
  expect(latex).toContain(
    String.raw`=1+1 \textbar{} \textless{}b\textgreater{}{*}x{*}\textless{}/b\textgreater{} {[}a](b) \& 5\% \textbackslash{}input\{f\} \$\_ next & shop & 2 & 0.500 (`,
  );
  expect(latex).toContain("\n{[}@all] & 2 & ");
});
