import { messageOf } from "../../base/errors.js";
import { oncePer } from "../../base/once.js";
import type { World } from "../../env/world.js";
import { gatherEvidence } from "../../grade/grade.js";
import { diffStates } from "../../grade/state/diff.js";
import type { ComparedWorld } from "../../grade/state/rows.js";
import { BUNDLED_NAMES } from "../../load/bundled.js";
import { type DataOptions, isReplayable } from "../../run/current-dataset.js";
import type { RunFile } from "../../run/file/run-file.js";
import { datasetOfRun } from "../../run/resume.js";
import { stageFor } from "../../sim/stage.js";
import type { NoChanges, Replayer } from "./episode-view.js";

// A reader wants to see every change, also those that grading overlooks.
const overlookingNothing = oncePer(
  ({ tables, store, domain }: World): ComparedWorld => ({
    tables,
    store,
    domain: { ...domain, uncompared: [], unordered: [], generatedIds: [] },
  }),
);

/** Loading a domain runs its code, so a run file may name a bundled one only. Any other must come from `options`. */
export async function replayerFor(file: RunFile, options: DataOptions): Promise<Replayer | NoChanges> {
  const header = file.header();
  const { settings: stored } = header;
  if (!isReplayable(header)) return { reason: "These episodes come from τ-bench, whose calls cannot be replayed." };
  const domain = BUNDLED_NAMES.includes(stored.domain) ? stored.domain : options.domain;
  if (domain === undefined) {
    const reason = "The domain is not bundled, and loading it would run its code. If you trust it, add --domain PATH.";
    return { reason, cause: `The run file calls it "${stored.domain}".` };
  }
  try {
    const tau2Data = stored.tau2Data && (options.tau2Data ?? stored.tau2Data);
    const dataset = await datasetOfRun(file, { ...stored, domain, tau2Data });
    if (dataset.name !== header.dataset.name)
      return { reason: `This run's domain is ${header.dataset.name}, and --domain names ${dataset.name}.` };
    const world = overlookingNothing(dataset.world);
    return (record, task) => {
      try {
        const { calls } = gatherEvidence(stageFor(dataset, task, stored), record);
        const changes = calls.map(({ responseAt, before, outcome }) => {
          const { rows } = diffStates(world, before, outcome.state);
          return [
            responseAt,
            rows.map(({ expected, actual, ...row }) => ({ ...row, before: expected, after: actual })),
          ];
        });
        return { byResult: Object.fromEntries(changes) };
      } catch (error) {
        return { reason: "The calls could not be replayed.", cause: messageOf(error) };
      }
    };
  } catch (error) {
    return { reason: "The run's domain or data could not be loaded.", cause: messageOf(error) };
  }
}
