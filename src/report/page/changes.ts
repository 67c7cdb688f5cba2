import { messageOf } from "../../base/errors.js";
import { asRecord } from "../../env/outside/snapshot.js";
import type { RowChange } from "../../env/rows.js";
import { gatherEvidence } from "../../grade/evidence.js";
import { BUNDLED_NAMES } from "../../load/bundled.js";
import type { DataOptions } from "../../run/dataset.js";
import { datasetOfRun } from "../../run/dataset.js";
import { prepareTask } from "../../sim/prepared-task.js";
import { holdsLogs, isReplayable } from "../../store/header.js";
import type { RunFile } from "../../store/run-file.js";
import type { NoChanges, Replayer } from "./episode-view.js";

const storedChanges: Replayer = async ({ messages }) => {
  const shown = ({ before, after, ...row }: RowChange) => ({
    ...row,
    before: asRecord(before),
    after: asRecord(after),
  });
  const changes = messages.flatMap((message, at) =>
    message.role === "tool" ? [[at, message.rows?.map(shown) ?? []]] : [],
  );
  return { byResult: Object.fromEntries(changes) };
};

/** Loading a domain runs its code, so a run file may name a bundled one only. Any other must come from `options`. */
export async function replayerFor(file: RunFile, options: DataOptions): Promise<Replayer | NoChanges> {
  const header = file.header();
  const { settings: stored } = header;
  if (holdsLogs(header)) return { reason: "A log has no database, so only its recorded results are known." };
  // An interpreter that a file names is never started for a page.
  if (header.outside || stored.tau2Python) return storedChanges;
  if (!isReplayable(header))
    return { reason: "These episodes were imported with their recorded verdicts, and their calls cannot be replayed." };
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
    return async (record, task) => {
      try {
        const { calls } = await gatherEvidence(prepareTask(dataset, task, stored), record);
        const changes = calls.map(({ responseAt, before, outcome }) => {
          // A reader wants to see every change, also those that grading overlooks.
          const { rows } = dataset.world.diff(before, outcome.state, "raw");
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
