import { distance } from "fastest-levenshtein";
import { InputError, type Problem } from "../base/errors.js";
import { isJsonObject, type JsonObject } from "../base/json.js";
import type { ColumnFinder, parseCsv } from "./csv.js";
import { parseRecords } from "./json.js";
import { looseName } from "./parse.js";
import { formatOf, readText } from "./text.js";

export interface TableOptions {
  /** The columns to read. A heading matches whatever its case, spaces and punctuation. */
  columns: readonly string[];
  required: readonly string[];
  /** Columns to read if they are there. A heading that only resembles one is not taken for a slip. */
  incidental?: readonly string[];
  /** Further headings, each with the column that it stands for. */
  aliases?: Readonly<Record<string, string>>;
  /** JSON only: a required column need be in just one row. */
  sparse?: boolean;
  /** JSON only: the rows that a nested record stands for. */
  flatten?(record: JsonObject): JsonObject[];
}

export interface Row {
  line: number;
  /** By column. CSV cells are trimmed text, and the empty ones are left out. */
  cells: JsonObject;
}

export interface Table {
  rows: Row[];
  /** Absent for JSON, whose values have types of their own. */
  delimiter?: string;
}

/** The rows of a CSV, TSV, .xlsx, JSON or JSON Lines file. Other columns are ignored, unless they look misspelt. */
export async function readTable(file: string, options: TableOptions): Promise<Table> {
  const columnOf = columnFinder(options);
  if (formatOf(file) === "xlsx") {
    const { parseWorkbook } = await import("./workbook.js");
    return tableOf(file, await parseWorkbook(file, columnOf, options.required), options, columnOf);
  }
  const isJson = ["json", "jsonl", "ndjson"].includes(formatOf(file));
  const text = readText(file);
  if (isJson || /^\s*(\[\s*)?\{/.test(text)) return { rows: await jsonRows(file, text, options, columnOf) };
  return tableOf(file, (await import("./csv.js")).parseCsv(file, text, columnOf), options, columnOf);
}

function tableOf(
  file: string,
  grid: ReturnType<typeof parseCsv>,
  options: TableOptions,
  columnOf: ColumnFinder,
): Table {
  const { delimiter, header, records } = grid;
  const problems = headingProblems(header.values, options, columnOf);
  if (problems.length > 0) throw new InputError(problems.map((problem) => ({ file, line: header.line, ...problem })));
  const columns = header.values.map(columnOf);
  const rows = records.map(({ line, values }) => {
    const cells: JsonObject = {};
    columns.forEach((column, at) => {
      if (column !== undefined && values[at]) cells[column] = values[at];
    });
    return { line, cells };
  });
  return { rows, delimiter };
}

function columnFinder({ columns, incidental = [], aliases = {} }: TableOptions): ColumnFinder {
  const known = [...columns, ...incidental];
  const pairs = [...Object.entries(aliases), ...known.map((column): [string, string] => [column, column])];
  const exact = new Map(pairs);
  const loose = new Map(pairs.map(([heading, column]) => [looseName(heading), column]));
  return (heading) => exact.get(heading) ?? loose.get(looseName(heading));
}

async function jsonRows(file: string, text: string, options: TableOptions, columnOf: ColumnFinder): Promise<Row[]> {
  const problems: Problem[] = [];
  const checked = new Set<string>();
  const records = (await parseRecords(file, text)).flatMap(({ line, value }) =>
    ((isJsonObject(value) && options.flatten?.(value)) || [value]).map((row) => ({ line, value: row })),
  );
  const given = new Set(records.flatMap(({ value }) => (isJsonObject(value) ? Object.keys(value) : [])).map(columnOf));
  const required = options.required.filter((column) => !options.sparse || !given.has(column));
  const rows = records.map(({ line, value }) => {
    const cells: JsonObject = {};
    if (!isJsonObject(value)) {
      problems.push({ file, line, problem: "this row is not an object", fix: 'Write it as {"column": value}.' });
      return { line, cells };
    }
    const headings = Object.keys(value);
    if (!checked.has(headings.join())) {
      checked.add(headings.join());
      for (const problem of headingProblems(headings, { ...options, required }, columnOf))
        problems.push({ file, line, ...problem });
    }
    for (const heading of headings) {
      const column = columnOf(heading);
      if (column !== undefined) cells[column] = value[heading] ?? null;
    }
    return { line, cells };
  });
  if (problems.length > 0) throw new InputError(problems);
  return rows;
}

function headingProblems(headings: string[], { columns, required }: TableOptions, columnOf: ColumnFinder): Problem[] {
  const strays = headings.filter((heading) => columnOf(heading) === undefined);
  return columns.flatMap((field): Problem[] => {
    const matches = headings.filter((heading) => columnOf(heading) === field);
    if (matches.length > 1) return [{ field, problem: "this column is given twice", fix: "Remove or rename one." }];
    if (matches.length === 1) return [];
    const misspelt = strays.find((stray) => resembles(stray, field));
    if (misspelt) return [{ field: misspelt, problem: "unknown column", fix: `Did you mean "${field}"?` }];
    if (!required.includes(field)) return [];
    const found = headings.slice(0, 20).map((heading) => heading.slice(0, 40));
    return [{ field, problem: "this column is missing", fix: `Add it. The columns found are: ${found.join(", ")}.` }];
  });
}

/** A typo, swapped letters, or the name with a unit, as in "Price (cents)". */
function resembles(heading: string, column: string): boolean {
  const [given, name] = [looseName(heading.replace(/[([].*/, "")), looseName(column)];
  const letters = (text: string) => [...text].sort().join("");
  return letters(given) === letters(name) || distance(given, name) <= Math.min(2, Math.floor(name.length / 4));
}
