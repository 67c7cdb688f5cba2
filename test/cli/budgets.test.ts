import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Usage } from "../../src/base/usage.js";
import type { BudgetClass } from "../../src/env/budget.js";
import { type Participant, type Reply, type RunOptions, run } from "../../src/index.js";
import { readBudgets } from "../../src/load/dataset.js";
import { cli, cliJson, scratch } from "../support/cli.js";
import { calling, parcelDesk, playing, solving } from "../support/parcel-desk.js";

const path = scratch();

/** Plays a trial of the parcel task for each list of replies. */
function runOf(trials: readonly Reply[][], options: Partial<RunOptions> = {}, usage?: Usage) {
  const agent: Participant = {
    respond: (view) => playing("agent", trials[Number(view.episodeId.split("-t")[1])] ?? [], usage).respond(view),
  };
  return run({ domain: parcelDesk, agent, numTrials: trials.length, saveTo: path(), ...options });
}

/** Passes that make from `least` to `least + spread - 1` look-ups, at two steps each. */
const passes = (count: number, least: number, spread: number) =>
  Array.from({ length: count }, (_, trial) => solving(least + (trial % spread)));

async function proposed(...args: string[]): Promise<BudgetClass> {
  return (await cliJson(["budgets", ...args])).classes[0];
}

describe("tausim budgets", () => {
  it("sets each cap above the longest pass, and gives the evidence", async () => {
    const { run } = await runOf([...passes(20, 2, 5), [calling("track", "P1")]]);
    const budget = await proposed(run, run);
    expect(budget).toMatchObject({
      name: "default",
      passing: 20,
      maxSteps: 22,
      maxErrors: 3,
      maxCalls: { recall: 3, track: 8, "*": 8 },
      warnings: [],
    });
    expect(budget.reason).toContain("20 passes in 21 episodes took 9 to 17 steps");
    expect(budget.reason).toContain("1 stuck episode began to repeat at step 4.");
    // No model played, so there is nothing to base these on.
    expect([budget.maxSeconds, budget.maxTokens, budget.maxCost]).toEqual([undefined, undefined, undefined]);
  });

  it.each([
    [0.5, 3.75],
    [null, undefined],
  ])("caps tokens, and at %s dollars a call caps the cost at %s", async (cost, maxCost) => {
    const { run } = await runOf(passes(20, 4, 1), {}, { calls: 1, inputTokens: 900, outputTokens: 100, cost });
    const budget = await proposed(run);
    expect([budget.maxTokens, budget.maxCost]).toEqual([7500, maxCost]);
  });

  it.each(["json", "yaml", "toml"])("writes a .%s file under which every pass still passes", async (format) => {
    const trials = [...passes(6, 1, 6), [calling("track", "X"), calling("lose", "P1"), ...solving(20)]];
    const out = path(`new/budgets.${format}`);
    const printed = await cliJson(["budgets", (await runOf(trials)).run, "--out", out]);
    expect(await readBudgets(out, parcelDesk)).toEqual(printed);
    expect(await runOf([...trials, solving(39)], { budgets: out })).toMatchObject({ passed: 7, paused: 1 });
  });

  it("warns of two clusters in a run that has two, and not in a run that has one", async () => {
    const two = await runOf([...passes(12, 1, 3), ...passes(12, 18, 5)]);
    expect((await proposed(two.run)).warnings).toEqual([
      expect.stringContaining("two clusters: 12 passes of 7 to 11 steps and 12 of 41 to 49"),
    ]);
    const skewed = [...passes(14, 2, 3), ...passes(6, 5, 3), solving(9), solving(11), solving(15), solving(22)];
    expect((await proposed((await runOf(skewed)).run)).warnings).toEqual([]);
  });

  it("pools runs, and doubles the margin on too few passes", async () => {
    const runs = [await runOf(passes(2, 10, 1)), await runOf(passes(1, 10, 1))];
    expect(await proposed(...runs.map(({ run }) => run))).toMatchObject({
      passing: 3,
      maxSteps: 38,
      warnings: [expect.stringContaining("Too few passes: 3")],
    });
  });

  it("keeps the caps of a class with no pass, and points out episodes that a cap stopped", async () => {
    const budgets = { classes: [{ name: "default", maxSteps: 5, allowedTools: ["track"], reason: "Tight." }] };
    expect(await proposed((await runOf(passes(2, 10, 1), { budgets })).run)).toMatchObject({
      passing: 0,
      maxSteps: 5,
      allowedTools: ["track"],
      reason: expect.stringContaining("No pass in 2 episodes, so the caps stay"),
      warnings: [expect.stringContaining("Too few"), expect.stringContaining("2 episodes stopped at a cap (maxSteps)")],
    });
  });

  it("flags the caps that passes have outgrown, and carries other classes over", async () => {
    const tight = { name: "default", maxSteps: 20, maxCalls: { track: 9, recall: 1 }, reason: "A guess." };
    const { run } = await runOf(passes(20, 10, 1), {
      budgets: { classes: [tight] },
      limits: { maxSteps: 99, maxCalls: { "*": 99 } },
    });
    expect((await proposed(run)).warnings).toEqual([
      "The current maxSteps of 20 is outgrown: a pass took 25 steps.",
      "The current maxCalls of 9 is outgrown: a pass called track 10 times.",
    ]);
    const file = path("mine.json");
    const others = { name: "rare", maxSteps: 7, reason: "Mine." };
    writeFileSync(file, JSON.stringify({ classes: [{ name: "default", maxSteps: 27, reason: "Mine." }, others] }));
    expect((await cliJson(["budgets", run, "--budgets", file])).classes).toMatchObject([
      { warnings: [expect.stringContaining("maxSteps of 27 is nearly outgrown")] },
      { name: "rare", maxSteps: 7, passing: 0 },
    ]);
  });

  it("prints a row for each class, and never overwrites a file", async () => {
    const { run: file } = await run({ domain: "retail", taskSplitName: "gate", saveTo: path() });
    const { stdout } = await cli(["budgets", file]);
    for (const name of ["short", "medium", "long"]) expect(stdout).toMatch(new RegExp(`^${name} +\\d+ +\\d+`, "m"));
    const out = path("kept.json");
    writeFileSync(out, "mine");
    const refused = await cli(["budgets", file, "--out", out]);
    expect([refused.status, readFileSync(out, "utf8")]).toEqual([2, "mine"]);
    expect(refused.stderr).toContain("already exists");
  });
});
