import { InputError, type Problem } from "../../base/errors.js";
import { type JsonObject, sameJson } from "../../base/json.js";
import { suggest } from "../../base/suggest.js";
import { someOf } from "../../base/text.js";
import { quoted } from "../../input/cells.js";
import { problemsIn } from "../../input/parse.js";
import { type Row, readTable } from "../../input/table.js";
import { withoutFormulaGuard } from "../../report/export/csv-rows.js";
import type { RunFile } from "../../store/run-file.js";
import {
  type Label,
  type LabelEntry,
  labelEntrySchema,
  readLabels,
  type Saved,
  saveLabels,
  UNNAMED_ANNOTATOR,
} from "../labels.js";
import { annotationRows } from "./label-studio.js";
import { labelIn, textIn } from "./row.js";
import { labelColumns, mostQuestions } from "./sheet.js";

/** Looking for the nearest id is slow, and a file for another run has nothing but unknown ones. */
const SUGGESTIONS = 20;

export interface Imported extends Saved {
  /** Rows with nothing filled in. */
  unlabelled: number;
  /** Labels that were stored, but do not count as read for lack of `simulator_error`. */
  unfinished: number;
  annotators: string[];
}

async function rowsIn(path: string, questions: number): Promise<Row[]> {
  const { rows, delimiter } = await readTable(path, {
    columns: ["episode", "annotator", "notes", ...labelColumns(questions).map(({ name }) => name)],
    required: ["episode", "simulator_error"],
    aliases: { episode_id: "episode" },
    sparse: true,
    flatten: annotationRows,
  });
  if (delimiter === undefined) return rows;
  const unguarded = (cells: JsonObject) =>
    Object.fromEntries(Object.entries(cells).map(([column, cell]) => [column, withoutFormulaGuard(textIn(cell))]));
  return rows.map(({ line, cells }) => ({ line, cells: unguarded(cells) }));
}

/** An empty cell erases nothing, so a file of two columns leaves notes from elsewhere as they are. */
function merged(earlier: Label = {}, label: Label): Label {
  const { kind: _kind, message: _message, otherErrors: _others, ...apartFromErrors } = earlier;
  const kept = earlier.answers?.filter(({ question }) => !label.answers?.some((each) => each.question === question));
  const answers = [...(kept ?? []), ...(label.answers ?? [])].sort((a, b) => (a.question < b.question ? -1 : 1));
  return {
    ...(label.simulatorError === "none" ? apartFromErrors : earlier),
    ...label,
    ...(answers.length > 0 && { answers }),
  };
}

const keyOf = (episode: string, annotator: string) => JSON.stringify([episode, annotator.toLowerCase()]);

/** Stores people's labels from a file: all of them or, if any row is bad, none. `annotator` is for rows that name nobody. */
export async function importLabels(file: RunFile, path: string, annotator?: string): Promise<Imported> {
  const questions = mostQuestions(file.tasks());
  const rows = await rowsIn(path, questions);
  const ids = [...file.outlines()].map(({ id }) => id);
  const byLowerCase = new Map(ids.map((id) => [id.toLowerCase(), id]));
  const earlier = readLabels(file).filter(({ source }) => source === "human");
  const names = new Map(earlier.map((entry) => [entry.annotator.toLowerCase(), entry.annotator]));
  const found = new Map<string, { line: number; entry: LabelEntry }>();
  const problems: Problem[] = [];
  let unlabelled = 0;

  function nameIn({ annotator: cell }: JsonObject): string {
    // Label Studio numbers its users, and everyone with a copy of their own is number 1.
    const given = (typeof cell === "number" && annotator) || textIn(cell) || annotator?.trim() || UNNAMED_ANNOTATOR;
    const name = names.get(given.toLowerCase()) ?? given;
    names.set(name.toLowerCase(), name);
    return name;
  }

  function unknownEpisode(id: string): Problem {
    if (!id) return { field: "episode", problem: "this row has labels but no episode", fix: "Put its id back." };
    const guess = problems.length < SUGGESTIONS ? suggest(id, ids) : "";
    const fix = guess.startsWith("Did") ? guess : "Check that the file was made for this run.";
    return { field: "episode", problem: `${file.path} has no episode ${quoted(id)}`, fix };
  }

  function take({ line, cells }: Row): Problem[] {
    const id = textIn(cells.episode);
    const record = file.record(id) ?? file.record(byLowerCase.get(id.toLowerCase()) ?? "");
    const subject = record && {
      messages: record.messages.length,
      questions: file.task(record.taskId)?.questions ?? [],
    };
    const { label, problems: wrong } = labelIn(cells, subject, questions);
    if (wrong.length === 0 && Object.keys(label).length === 0) {
      unlabelled++;
      return [];
    }
    if (!record) return [unknownEpisode(id), ...wrong];
    // A row with a transcript spans many lines, so in a spreadsheet only its episode finds it.
    if (wrong.length > 0) return wrong.map((each) => ({ ...each, problem: `${each.problem} (episode ${record.id})` }));
    const entry: LabelEntry = { episode: record.id, source: "human", annotator: nameIn(cells), label };
    const key = keyOf(entry.episode, entry.annotator);
    const first = found.get(key) ?? { line, entry };
    found.set(key, first);
    if (sameJson(first.entry, entry)) return problemsIn(labelEntrySchema, entry, {});
    const problem = `episode ${record.id} has different labels from the same annotator on line ${first.line}`;
    return [{ problem, fix: "Remove one of the rows, or tell the two people apart in an annotator column." }];
  }

  for (const row of rows) problems.push(...take(row).map((problem) => ({ file: path, line: row.line, ...problem })));
  const annotators = [...new Set([...found.values()].map(({ entry }) => entry.annotator))].sort();
  // A copy of one person's sheet, filled in by another, would otherwise replace the first person's labels.
  if (annotator && annotators.length > 0 && !annotators.includes(nameIn({}))) {
    const problem = `every row is signed (${someOf(annotators)}), so --annotator ${quoted(annotator)} applies to none`;
    problems.push({ file: path, field: "annotator", problem, fix: "Correct that column, or leave out the flag." });
  }
  if (problems.length > 0) throw new InputError([...problems, { problem: "Nothing was imported." }]);

  const stored = new Map(earlier.map((entry) => [keyOf(entry.episode, entry.annotator), entry.label]));
  const entries = [...found].map(([key, { entry }]) => ({ ...entry, label: merged(stored.get(key), entry.label) }));
  return {
    ...saveLabels(file, entries),
    unlabelled,
    unfinished: entries.filter(({ label }) => !label.simulatorError).length,
    annotators,
  };
}
