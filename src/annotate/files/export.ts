import { existsSync, statSync } from "node:fs";
import { z } from "zod";
import { InputError } from "../../base/errors.js";
import { jsonLine } from "../../base/json.js";
import { parseWith } from "../../input/parse.js";
import { formatOf } from "../../input/text.js";
import { writeOutput } from "../../report/export/output.js";
import { RunFile } from "../../store/run-file.js";
import { drawSample, type Frame, type SampleOptions, saveStrata, strataOf } from "../sample.js";
import { labellingConfig, sheetAsTasks } from "./label-studio.js";
import { ownRunIds, runIdOf } from "./run-id.js";
import { type LabelColumn, labelColumns, mostQuestions, readingOf, type Sheet } from "./sheet.js";
import { sheetAsCsv } from "./spreadsheet.js";

function* sheetAsJsonLines({ episodes, columns, annotator }: Sheet): Iterable<string> {
  const blanks = Object.fromEntries(columns.map(({ name }) => [name, null]));
  for (const { episode, reading } of episodes)
    yield jsonLine({ episode, annotator: annotator ?? null, ...blanks, ...reading });
}

const WRITERS = { csv: sheetAsCsv, jsonl: sheetAsJsonLines, "label-studio": sheetAsTasks };
type SheetFormat = keyof typeof WRITERS;

const BY_EXTENSION = new Map<string, SheetFormat>([
  ["", "csv"],
  ["csv", "csv"],
  ["jsonl", "jsonl"],
  ["ndjson", "jsonl"],
  ["json", "label-studio"],
]);

export interface SheetOptions extends SampleOptions {
  out: string;
  /** The default goes by the file's extension. */
  format?: SheetFormat;
  showVerdict?: boolean;
  annotator?: string;
}

export interface ExportedSheet {
  out: string;
  format: SheetFormat;
  /** Label Studio's labelling config. */
  config?: string;
  episodes: number;
  /** How many conversations they were drawn from. */
  of: number;
  columns: LabelColumn[];
}

const numbersSchema = z.object({ sample: z.int().positive().optional(), seed: z.int() });

function destination({ out, format = BY_EXTENSION.get(formatOf(out)) }: SheetOptions) {
  if (!format || (format === "label-studio" && out === "-")) {
    const problem = format ? "Label Studio needs two files" : `the name "${out}" tells no format`;
    throw new InputError({ field: "out", problem, fix: "Give a path that ends in .csv, .jsonl or .json." });
  }
  const config = format === "label-studio" ? `${out.replace(/\.json$/i, "")}.config.xml` : undefined;
  for (const file of config ? [out, config] : [out]) {
    if (!existsSync(file) || !statSync(file).isFile() || statSync(file).size === 0) continue;
    const problem = "already exists, and may hold someone's work";
    throw new InputError({ file, problem, fix: "Give --out another path, or delete the file first." });
  }
  return { out, format, config };
}

interface Source extends Frame {
  file: RunFile;
}

function sourcesOf(files: readonly RunFile[], { stratify }: SheetOptions): Source[] {
  const sources = files.map((file) => ({ file, strata: strataOf(file, stratify), runId: runIdOf(file) }));
  for (const source of sources) {
    const others = sources.filter((other) => other !== source);
    const shared = ownRunIds(source.file, new Set(others.map(({ runId }) => runId)));
    const twin = others.find(({ runId }) => shared.has(runId));
    if (!twin) continue;
    const fix = "Name only one of them. The sheet will fit both.";
    throw new InputError({ file: twin.file.path, problem: `holds the same run as ${source.file.path}`, fix });
  }
  return sources;
}

function sheetFor(sources: readonly Source[], options: SheetOptions): Sheet {
  const drawn = drawSample(sources, options).map(({ run: { file, runId }, episode }) => {
    const record = file.find(episode);
    return { runId, record, task: file.task(record.taskId) };
  });
  const questions = mostQuestions(drawn.flatMap(({ task }) => task ?? []));
  const episodes = drawn.map(({ runId, record, task }) => ({
    episode: record.id,
    reading: { ...readingOf(record, task, questions, options.showVerdict), run_id: runId },
  }));
  return { episodes, columns: labelColumns(questions), annotator: options.annotator };
}

/** Writes one sample of the runs for people to label. A stratified sample leaves its strata in the run files. */
export async function exportSheet(runs: string | readonly string[], options: SheetOptions): Promise<ExportedSheet> {
  parseWith(numbersSchema, options, {});
  const { out, format, config } = destination(options);
  const files: RunFile[] = [];
  try {
    for (const run of new Set([runs].flat())) files.push(RunFile.open(run, options.stratify ? "label" : "read"));
    const sources = sourcesOf(files, options);
    const sheet = sheetFor(sources, options);
    // First, so that no stratified sheet exists whose labels could not be weighted.
    if (options.stratify) for (const { file, strata } of sources) saveStrata(file, options.stratify, strata);
    await writeOutput(out, WRITERS[format](sheet));
    if (config) await writeOutput(config, [labellingConfig(sheet)]);
    const of = sources.flatMap(({ strata }) => strata.flat()).length;
    return { out, format, config, episodes: sheet.episodes.length, of, columns: sheet.columns };
  } finally {
    for (const file of files) file.close();
  }
}
