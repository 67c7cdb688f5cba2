import type { EpisodeRecord } from "../../src/grade/verdict.js";
import { withRunFile } from "../../src/store/run-file.js";

export const recordsIn = (run: string): Promise<EpisodeRecord[]> =>
  withRunFile(run, "read", (file) => [...file.records()]);

/** A run's episodes without their clock readings, which differ from one playing to the next. */
export async function timelessRecordsIn(run: string): Promise<EpisodeRecord[]> {
  return (await recordsIn(run)).map((record) => ({ ...record, startedAt: "", spent: { ...record.spent, seconds: 0 } }));
}
