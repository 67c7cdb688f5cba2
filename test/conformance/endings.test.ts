import { readdirSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { canonicalJson } from "../../src/base/json.js";
import type { BudgetClass } from "../../src/env/budget.js";
import { callsIn } from "../../src/env/replay.js";
import type { EpisodeRecord } from "../../src/grade/verdict.js";
import { run } from "../../src/index.js";
import { regrade } from "../../src/regrade/regrade.js";
import { proposeBudgets } from "../../src/report/budgets/budgets.js";
import { type Trace, tracesIn } from "../../src/report/budgets/traces.js";
import { callCapReached, capReached } from "../../src/sim/caps.js";
import { spentOn } from "../../src/sim/start.js";
import { withRunFile } from "../../src/store/run-file.js";
import { cliJson, scratch, TAU2 } from "../support/cli.js";
import { startReplayServer } from "../support/replay-server.js";
import { recordsIn } from "../support/run-records.js";
import { materialPath } from "../support/tau2-material.js";

const path = scratch();

/** Plain equality, so that this owes nothing to the detector. */
function repeatsFiveTimes({ messages }: EpisodeRecord): boolean {
  const pairs = callsIn(messages).map(({ call, response }) =>
    canonicalJson([call.name, call.arguments, response.content]),
  );
  return pairs.some((pair, at) => at >= 4 && pairs.slice(at - 4, at).every((earlier) => earlier === pair));
}

function cutOffBy(budget: BudgetClass, episodes: readonly EpisodeRecord[]): EpisodeRecord[] {
  return episodes.filter((episode) => {
    const calls = callsIn(episode.messages).map(({ call }) => call);
    return episode.status === "passed" && (capReached(budget, episode.spent) || callCapReached(budget, episode, calls));
  });
}

describe.skipIf(!TAU2)("the recorded conversations", () => {
  const runs: { file: string; episodes: EpisodeRecord[]; traces: Trace[] }[] = [];
  const everyEpisode = () => runs.flatMap(({ episodes }) => episodes);

  beforeAll(async () => {
    for (const name of readdirSync(materialPath("recorded")).filter((name) => name.endsWith(".gz"))) {
      const options = { tau2Data: materialPath("data"), saveTo: path(`${name}.sqlite`) };
      const { run: file } = await regrade(materialPath("recorded", name), options, { onWarning: () => {} });
      runs.push({ file, episodes: await recordsIn(file), traces: await withRunFile(file, "read", tracesIn) });
    }
  });

  it("are labelled agent_looped whenever a call comes five times running, and never when they pass", async ({
    annotate,
  }) => {
    const looped = everyEpisode().filter(({ stop }) => stop.reason === "agent_looped");
    const repeating = everyEpisode().filter(repeatsFiveTimes);
    expect(repeating.length).toBeGreaterThan(0);
    expect(repeating.filter((episode) => !looped.includes(episode))).toEqual([]);
    expect(looped.filter(({ status }) => status === "passed")).toEqual([]);

    const steps = (episodes: EpisodeRecord[]) => episodes.reduce((sum, { spent }) => sum + spent.steps, 0);
    const saved = spentOn(looped.flatMap(({ messages, stop }) => messages.slice((stop.loop?.at ?? 0) + 1))).steps;
    await annotate(
      `${looped.length} of ${everyEpisode().length} episodes loop, ${repeating.length} by one call; stopping saves ${saved} of their ${steps(looped)} steps, of ${steps(everyEpisode())} in all`,
    );
  });

  it("give budgets that cut off none of their passes, file by file and pooled", async () => {
    for (const { traces, episodes } of runs) {
      expect(proposeBudgets(traces).classes.map((budget) => cutOffBy(budget, episodes))).toEqual([[]]);
    }
    const { classes } = await cliJson(["budgets", ...runs.map(({ file }) => file)]);
    const passing = everyEpisode().filter(({ status }) => status === "passed").length;
    expect(classes).toMatchObject([{ name: "default", passing }]);
    expect(cutOffBy(classes[0], everyEpisode())).toEqual([]);
    expect(cutOffBy({ ...classes[0], maxSteps: 30 }, everyEpisode())).not.toEqual([]);
  });

  it("give a file that a live run accepts, and under which their passes do not pause", async () => {
    const [regraded, out] = [path("airline-gpt-5.4-1.json.gz.sqlite"), path("budgets.json")];
    await cliJson(["budgets", regraded, "--out", out]);
    const taskIds = (await recordsIn(regraded)).filter(({ status }) => status === "passed").map(({ taskId }) => taskId);
    const { models } = await startReplayServer("airline", "recorded/airline-gpt-5.4-1.json.gz");
    const options = { domain: "airline", tau2Data: materialPath("data"), taskIds, models, budgets: out };
    expect(await run({ ...options, saveTo: path() })).toMatchObject({ graded: 28, paused: 0 });
  });
});
