import { describe, expect, it } from "vitest";
import { z } from "zod";
import { type Json, tryParseJson } from "../../src/base/json.js";
import type { ReplayedCall } from "../../src/env/replay.js";
import type { CheckKind } from "../../src/env/task.js";
import { outcomeText } from "../../src/env/world.js";
import { gatherEvidence } from "../../src/grade/evidence.js";
import { grade } from "../../src/grade/grade.js";
import { findDomain } from "../../src/load/source.js";
import { prepareTask } from "../../src/sim/prepared-task.js";
import { loadTau2Dataset } from "../../src/tau2/dataset.js";
import { importResults } from "../../src/tau2/results/import.js";
import { TAU2 } from "../support/cli.js";
import { materialPath, readMaterial } from "../support/tau2-material.js";

const met = z.array(z.object({ met: z.boolean() })).nullish();
const referenceSchema = z.object({
  simulations: z.array(
    z.object({
      reward_info: z
        .object({
          reward: z.number(),
          db_check: z.object({ db_match: z.boolean() }).nullish(),
          env_assertions: met,
          communicate_checks: met,
          action_checks: z.array(z.object({ action_match: z.boolean() })).nullish(),
        })
        .nullable(),
      info: z.object({
        db_match_with_sync: z.boolean().nullish(),
        corrected_reward: z.number().optional(),
        corrected: z
          .object({
            db_match: z.boolean(),
            steps: z.array(z.object({ step: z.int(), error: z.boolean(), content: z.string().nullable() })),
          })
          .optional(),
      }),
    }),
  ),
});

/** Each simulation of a generated file: what happens here, beside what the reference recorded. */
async function replayed(name: string) {
  const { file, domain, mode, source, episodes } = importResults(materialPath("generated", `${name}.json.gz`));
  if ("tasks" in source) throw new Error(`${file} is not from τ²-bench`);
  const embedded = { file, tasks: source.tau2Tasks, fresh: false };
  const dataset = await loadTau2Dataset((await findDomain(domain)).domain, domain, materialPath("data"), embedded);
  const preparedTasks = new Map(dataset.tasks.map((task) => [task.id, prepareTask(dataset, task, { mode })]));
  const { simulations } = referenceSchema.parse(readMaterial("generated", `${name}.json.gz`));
  return Promise.all(
    [...episodes].map(async ({ episode }, at) => {
      const [prepared, reference] = [preparedTasks.get(episode.taskId), simulations[at]];
      if (!prepared || !reference) throw new Error(`${episode.id} has no task or no reference`);
      const evidence = await gatherEvidence(prepared, episode);
      const { status, checks } = await grade(prepared, episode, {}, evidence);
      const passed = (kind: CheckKind) => checks.filter((check) => check.kind === kind).map((check) => check.passed);
      return { id: episode.id, calls: evidence.calls, status, passed, ...reference };
    }),
  );
}

/** The reference words these fields in its own way. */
const PROSE = ["message", "description"];

/** What must agree of a result: its error flag, and its value when that is JSON. */
function essence(error: boolean, content: string | null, prose: readonly string[]): { error: boolean; value?: Json } {
  if (error || tryParseJson(content ?? "") === undefined) return { error };
  return { error, value: JSON.parse(content ?? "", (key, value) => (prose.includes(key) ? undefined : value)) };
}

function expectResults(
  id: string,
  calls: ReplayedCall[],
  corrected: { step: number; error: boolean; content: string | null }[] = [],
) {
  const prose = id.startsWith("telecom") ? PROSE : [];
  for (const [at, { call, outcome, response }] of calls.entries()) {
    const wanted = corrected.find(({ step }) => step === at) ?? response;
    expect(essence(!outcome.ok, outcomeText(outcome), prose), `${id}, call ${at}: ${call.name}`).toEqual(
      essence(wanted.error, wanted.content, prose),
    );
  }
}

describe.skipIf(!TAU2)("conversations generated with τ²-bench's own tools and evaluators", () => {
  it.each([
    ["airline", 350],
    ["retail", 350],
    ["telecom", 369],
    ["telecom-solo", 49],
  ])("%s gives the same results, checks and verdicts", async (name, count) => {
    const simulations = await replayed(name);
    expect(simulations).toHaveLength(count);
    for (const { id, calls, status, passed, reward_info: reference, info } of simulations) {
      expectResults(id, calls);
      // The files count a judge's questions as met, and here they stay unanswered.
      const best = passed("question").length > 0 ? "ungraded" : "passed";
      expect(status, id).toBe(reference?.reward === 1 ? best : "failed");
      if (!reference?.db_check) continue;
      expect(passed("state"), id).toEqual([info.db_match_with_sync ?? reference.db_check.db_match]);
      expect(passed("assertion"), id).toEqual((reference.env_assertions ?? []).map(({ met }) => met));
      expect(passed("output"), id).toEqual((reference.communicate_checks ?? []).map(({ met }) => met));
      if (!reference.action_checks) continue;
      expect(passed("required_call"), id).toEqual(reference.action_checks.map(({ action_match }) => action_match));
    }
  });

  it.each([
    ["airline-defects", 30],
    ["retail-defects", 44],
  ])("%s gives the corrected results and states", async (name, count) => {
    const simulations = await replayed(name);
    expect(simulations).toHaveLength(count);
    for (const { id, calls, passed, info } of simulations) {
      expectResults(id, calls, info.corrected?.steps);
      expect(passed("state"), id).toEqual([info.corrected?.db_match]);
    }
  });

  it("telecom-defects gives the corrected rewards", async () => {
    const simulations = await replayed("telecom-defects");
    expect(simulations).toHaveLength(16);
    expect(simulations.map(({ id, status }) => [id, Number(status === "passed")])).toEqual(
      simulations.map(({ id, info }) => [id, info.corrected_reward]),
    );
  });
});
