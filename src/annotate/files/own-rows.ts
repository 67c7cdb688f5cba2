import { InputError } from "../../base/errors.js";
import { plural, someOf } from "../../base/text.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import type { Row } from "../../input/table.js";
import type { RunFile } from "../../store/run-file.js";
import { textIn } from "./row.js";
import { ownRunIds, RUN_ID } from "./run-id.js";
import { transcriptOf } from "./sheet.js";

export interface OwnRow extends Row {
  /** Absent if the run has no such episode. */
  record?: EpisodeRecord;
}

function runIdIn({ cells }: Row): string | undefined {
  const id = textIn(cells.run_id).toLowerCase();
  return RUN_ID.test(id) ? id : undefined;
}

/** What is left of a text however a spreadsheet has encoded, wrapped or requoted it. */
const skeleton = (text: string) => text.replace(/[^A-Za-z0-9]/g, "").toLowerCase();

/** A cell may hold only the start: a long text goes on in other columns, and `resume` extends a conversation. */
function showsAnother({ cells, record }: OwnRow): boolean {
  const shown = textIn(cells.transcript);
  if (!record || !shown.startsWith("[0] ")) return false;
  return !skeleton(transcriptOf(record)).startsWith(skeleton(shown));
}

const episodesOf = (rows: readonly OwnRow[]) => [...new Set(rows.flatMap(({ record }) => record?.id ?? []))];

function refuse(file: string, problem: string, fix: string, line?: number): never {
  throw new InputError([{ file, line, problem, fix }, { problem: "Nothing was imported." }]);
}

/** The rows of a sheet that are about this run, by their `run_id` or else by their transcript. */
export function ownRows(file: RunFile, path: string, all: readonly Row[]) {
  const ids = new Set(all.flatMap((row) => runIdIn(row) ?? []));
  const own = ownRunIds(file, ids);
  if (ids.size > 0 && own.size === 0) {
    const source = ids.size > 1 ? `${ids.size} other runs` : "another run";
    const fix = "Import it into the run that it was exported from, or export a new sheet from this one.";
    refuse(path, `was exported from ${source}: no row's run_id is that of ${file.path}`, fix);
  }
  const adrift = ids.size > own.size && all.find((row) => !runIdIn(row) && textIn(row.cells.episode));
  if (adrift) {
    const fix = "Put its run_id back, since runs share the ids of their episodes.";
    refuse(path, "this row has no run_id, and the sheet holds several runs", fix, adrift.line);
  }

  const byLowerCase = new Map(Array.from(file.outlines(), ({ id }) => [id.toLowerCase(), id]));
  const rows = all.flatMap((row): OwnRow[] => {
    const [runId, id] = [runIdIn(row), textIn(row.cells.episode)];
    if (runId && !own.has(runId)) return [];
    return [{ ...row, record: file.record(id) ?? file.record(byLowerCase.get(id.toLowerCase()) ?? "") }];
  });
  const differing = rows.filter(showsAnother);
  const foreign = differing.filter((row) => !runIdIn(row));
  if (foreign.length > 0) {
    const evidence = `${file.path} has a different conversation for ${plural(foreign.length, "row")}`;
    const fix =
      "Import it into the run that it was exported from. " +
      "If this is that run, and those transcripts were edited or played again, clear their cells.";
    refuse(path, `seems to be from another run: ${evidence} (${someOf(episodesOf(foreign))})`, fix);
  }
  return { rows, otherRuns: all.length - rows.length, differing: episodesOf(differing) };
}
