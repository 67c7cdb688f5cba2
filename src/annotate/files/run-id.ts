import { fingerprint } from "../../base/json.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import type { RunFile } from "../../store/run-file.js";

/** The letters in front keep a spreadsheet from taking an id for a number, and tell it from anybody else's. */
export const RUN_ID = /^run-[0-9a-f]{16}$/;

const idFrom = (...facts: string[]) => `run-${fingerprint(...facts)}`;

function idByEpisode({ id, startedAt, messages }: EpisodeRecord): string {
  const said = messages.flatMap(({ role, content }) => (role === "tool" ? [] : (content ?? "")));
  return idFrom(id, startedAt, ...said);
}

/**
 * Names a run in a sheet. A run file holds no id, so this rests on a finished episode, which resuming and regrading leave
 * as it is, or else on when the run was made.
 */
export function runIdOf(file: RunFile): string {
  for (const record of file.records())
    if (record.status === "passed" || record.status === "failed") return idByEpisode(record);
  return idFrom(file.origin());
}

/** Those of the ids that name this run. Resuming can change which episode is the first finished one, so any will do. */
export function ownRunIds(file: RunFile, ids: ReadonlySet<string>): Set<string> {
  if (ids.size === 0) return new Set();
  const own = [idFrom(file.origin()), ...Array.from(file.records(), idByEpisode)];
  return new Set(own.filter((id) => ids.has(id)));
}
