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
  annotatorsOf,
  type Label,
  type LabelEntry,
  type LabelKey,
  labelEntrySchema,
  readLabels,
  removeLabel,
  type Saved,
  saveLabels,
  UNNAMED_ANNOTATOR,
} from "../labels.js";
import type { FILE_SOURCES } from "../vocabulary.js";
import { annotationRows } from "./label-studio.js";
import { type OwnRow, ownRows } from "./own-rows.js";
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
  /** Those of the annotators that are models. */
  models: string[];
  /** A model's labels that an earlier import had stored as a person's of that name. */
  moved: number;
  /** Rows that a sheet of several runs holds for the others. */
  otherRuns: number;
  /** Episodes whose conversation is not the one that the sheet shows. */
  differing: string[];
}

type FileSource = (typeof FILE_SOURCES)[number];

async function rowsIn(path: string, questions: number): Promise<Row[]> {
  const { rows, fromSheet } = await readTable(path, {
    columns: ["episode", "annotator", "label_source", "notes", ...labelColumns(questions).map(({ name }) => name)],
    required: ["episode", "simulator_error"],
    incidental: ["run_id", "transcript"],
    aliases: { episode_id: "episode" },
    sparse: true,
    flatten: annotationRows,
  });
  if (!fromSheet) return rows;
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

const keyOf = ({ episode, source, annotator }: LabelKey) => JSON.stringify([episode, source, annotator.toLowerCase()]);

function store(file: RunFile, earlier: readonly LabelEntry[], found: readonly LabelEntry[]) {
  const stored = new Map(earlier.map((entry) => [keyOf(entry), entry]));
  const entries = found.map((entry) => ({ ...entry, label: merged(stored.get(keyOf(entry))?.label, entry.label) }));
  const given = new Set(entries.map(keyOf));
  const mistaken = entries.flatMap((entry) => {
    const asPerson = stored.get(keyOf({ ...entry, source: "human" }));
    return asPerson && !given.has(keyOf(asPerson)) && sameJson(asPerson.label, entry.label) ? asPerson : [];
  });
  return file.atomically(() => {
    for (const entry of mistaken) removeLabel(file, entry);
    const unfinished = entries.filter(({ label }) => !label.simulatorError).length;
    return { ...saveLabels(file, entries), unfinished, moved: mistaken.length };
  });
}

/** Stores a file's labels: all of them or, if any row is bad, none. `annotator` and `source` are for rows that do not say. */
export async function importLabels(
  file: RunFile,
  path: string,
  annotator?: string,
  source?: FileSource,
): Promise<Imported> {
  const questions = mostQuestions(file.tasks());
  const { rows, otherRuns, differing } = ownRows(file, path, await rowsIn(path, questions));
  const ids = [...file.outlines()].map(({ id }) => id);
  const earlier = readLabels(file).filter((entry) => entry.source !== "rule");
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

  function sourceProblem(entry: LabelEntry): Problem | undefined {
    if (source && entry.source !== source) {
      const problem = `is ${entry.source}, but --label-source is ${source}`;
      return { field: "label_source", problem, fix: "Correct that column, or leave out the flag." };
    }
    if (entry.source === "human" || entry.annotator !== UNNAMED_ANNOTATOR) return undefined;
    const fix = "Name the model in that column, or with --annotator.";
    return { field: "annotator", problem: "a model's label needs the model's name", fix };
  }

  function take({ line, cells, record }: OwnRow): Problem[] {
    const subject = record && {
      messages: record.messages.length,
      questions: file.task(record.taskId)?.questions ?? [],
    };
    const { label, source: stated, problems: wrong } = labelIn(cells, subject, questions);
    if (wrong.length === 0 && Object.keys(label).length === 0) {
      unlabelled++;
      return [];
    }
    if (!record) return [unknownEpisode(textIn(cells.episode)), ...wrong];
    // A row with a transcript spans many lines, so in a spreadsheet only its episode finds it.
    if (wrong.length > 0) return wrong.map((each) => ({ ...each, problem: `${each.problem} (episode ${record.id})` }));
    const entry: LabelEntry = {
      episode: record.id,
      source: stated ?? source ?? "human",
      annotator: nameIn(cells),
      label,
    };
    const unclear = sourceProblem(entry);
    if (unclear) return [unclear];
    const key = keyOf(entry);
    const first = found.get(key) ?? { line, entry };
    found.set(key, first);
    if (sameJson(first.entry, entry)) return problemsIn(labelEntrySchema, entry, {});
    const problem = `episode ${record.id} has different labels from the same annotator on line ${first.line}`;
    return [{ problem, fix: "Remove one of the rows, or tell the two people apart in an annotator column." }];
  }

  for (const row of rows) problems.push(...take(row).map((problem) => ({ file: path, line: row.line, ...problem })));
  const entries = [...found.values()].map(({ entry }) => entry);
  const annotators = annotatorsOf(entries);
  // A copy of one person's sheet, filled in by another, would otherwise replace the first person's labels.
  if (annotator && annotators.length > 0 && !annotators.includes(nameIn({}))) {
    const problem = `every row is signed (${someOf(annotators)}), so --annotator ${quoted(annotator)} applies to none`;
    problems.push({ file: path, field: "annotator", problem, fix: "Correct that column, or leave out the flag." });
  }
  if (problems.length > 0) throw new InputError([...problems, { problem: "Nothing was imported." }]);

  const models = annotatorsOf(entries.filter((entry) => entry.source === "model"));
  return { ...store(file, earlier, entries), unlabelled, annotators, models, otherRuns, differing };
}
