import { existsSync, statSync } from "node:fs";
import { z } from "zod";
import { InputError } from "../../base/errors.js";
import { parseWith } from "../../input/parse.js";
import { formatOf } from "../../input/text.js";
import { writeOutput } from "../../report/export/output.js";
import { type RunFile, withRunFile } from "../../store/run-file.js";
import { drawSample, type SampleOptions, saveStrata } from "../sample.js";
import { labellingConfig, sheetAsTasks } from "./label-studio.js";
import { type LabelColumn, labelColumns, mostQuestions, readingOf, type Sheet } from "./sheet.js";
import { sheetAsCsv } from "./spreadsheet.js";

function* sheetAsJsonLines({ episodes, columns, annotator }: Sheet): Iterable<string> {
  const blanks = Object.fromEntries(columns.map(({ name }) => [name, null]));
  for (const { episode, reading } of episodes)
    yield `${JSON.stringify({ episode, annotator: annotator ?? null, ...blanks, ...reading })}\n`;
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

function sheetFor(file: RunFile, ids: readonly string[], { showVerdict, annotator }: SheetOptions): Sheet {
  const records = ids.map((id) => file.find(id));
  const questions = mostQuestions(records.flatMap(({ taskId }) => file.task(taskId) ?? []));
  const episodes = records.map((record) => ({
    episode: record.id,
    reading: readingOf(record, file.task(record.taskId), questions, showVerdict),
  }));
  return { episodes, columns: labelColumns(questions), annotator };
}

/** Writes a sample of a run for people to label. A stratified sample leaves its strata in the run file. */
export async function exportSheet(run: string, options: SheetOptions): Promise<ExportedSheet> {
  parseWith(numbersSchema, options, {});
  const { out, format, config } = destination(options);
  return withRunFile(run, options.stratify ? "label" : "read", async (file) => {
    const { episodes, strata } = drawSample(file, options);
    const sheet = sheetFor(file, episodes, options);
    // First, so that no stratified sheet exists whose labels could not be weighted.
    if (options.stratify) saveStrata(file, options.stratify, strata);
    await writeOutput(out, WRITERS[format](sheet));
    if (config) await writeOutput(config, [labellingConfig(sheet)]);
    return { out, format, config, episodes: episodes.length, of: strata.flat().length, columns: sheet.columns };
  });
}
