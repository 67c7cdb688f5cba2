import { distance } from "fastest-levenshtein";
import { InputError, type Problem } from "../base/errors.js";
import { isJsonObject, type JsonObject } from "../base/json.js";
import { someOf } from "../base/text.js";
import { quoted } from "./cells.js";
import { type ColumnFinder, columnsNamed, dataRows, type Grid, gridIn, type Sheet } from "./grid.js";
import { parseRecords, withLongIntegersQuoted } from "./json.js";
import { looseName } from "./names.js";
import { formatOf, isJsonFile, readText } from "./text.js";

export interface TableOptions {
  /** The columns to read. A heading matches whatever its case, spaces and punctuation. */
  columns: readonly string[];
  required: readonly string[];
  /** Columns to read if they are there. A heading that only resembles one is not taken for a slip. */
  incidental?: readonly string[];
  /** Further headings, each with the column that it stands for. */
  aliases?: Readonly<Record<string, string>>;
  /** Workbooks only: columns in which a cell that holds a number gives that, and not its text. */
  numeric?: readonly string[];
  /** JSON only: a required column need be in just one row. */
  sparse?: boolean;
  /** JSON only: the rows that a nested record stands for. */
  flatten?(record: JsonObject): JsonObject[];
}

export interface Row {
  line: number;
  /** By column. The cells of a sheet are trimmed text, and the empty ones are left out. */
  cells: JsonObject;
}

export interface Table {
  rows: Row[];
  /** From a CSV file or a workbook, where values are text as a person typed it. Those of JSON have types. */
  fromSheet: boolean;
}

export const isWorkbook = (file: string): boolean => ["xlsx", "xlsm"].includes(formatOf(file));

export const sheetsIn = async (file: string): Promise<Sheet[]> => (await import("./workbook.js")).readSheets(file);

export const placeOfSheet = (file: string, { name }: Sheet): string => `${file}, sheet ${quoted(name)}`;

/** The rows of a CSV, TSV, .xlsx, JSON or JSON Lines file. Other columns are ignored, unless they look misspelt. */
export async function readTable(file: string, options: TableOptions): Promise<Table> {
  if (isWorkbook(file)) return tableOnSheet(file, sheetHolding(file, await sheetsIn(file), options), options);
  const columnOf = columnFinder(options);
  const text = readText(file);
  if (isJsonFile(file) || /^\s*(\[\s*)?\{/.test(text))
    return { rows: await jsonRows(file, text, options, columnOf), fromSheet: false };
  return tableOf(file, (await import("./csv.js")).parseCsv(file, text, columnOf), options);
}

/** The one worksheet that has the required columns. Failing any, the nearest, so that its mistakes are named. */
export function sheetHolding(file: string, sheets: readonly Sheet[], options: TableOptions): Sheet {
  const columnOf = columnFinder(options);
  const ranked = sheets
    .map((sheet) => ({ sheet, known: columnsNamed(gridIn(sheet, columnOf).header.values, columnOf) }))
    .sort((a, b) => b.known.size - a.known.size);
  const complete = ranked.filter(({ known }) => known.size > 0 && options.required.every((name) => known.has(name)));
  if (complete.length > 1) {
    const problem = `several worksheets hold such a table: ${someOf(complete.map(({ sheet }) => sheet.name))}`;
    const fix = "Put the rows on one worksheet, or save each worksheet as a file of its own.";
    throw new InputError({ file, problem, fix });
  }
  const [best] = [...complete, ...ranked];
  if (!best) throw new InputError({ file, problem: "the workbook is empty", fix: "Check that it was saved in full." });
  return best.sheet;
}

/** A row's line is its number on the worksheet. */
export const tableOnSheet = (file: string, sheet: Sheet, options: TableOptions): Table =>
  tableOf(file, gridIn(sheet, columnFinder(options)), options);

function tableOf(file: string, grid: Grid, options: TableOptions): Table {
  const columnOf = columnFinder(options);
  const { line: top, values: headings } = grid.header;
  const problems = headingProblems(headings, options, columnOf).map((problem) => ({ file, line: top, ...problem }));
  if (problems.length > 0) throw new InputError(problems);
  const columns = headings.map(columnOf);
  const rows = dataRows(file, grid).map(({ line, values, numbers, faults }) => {
    const cells: JsonObject = {};
    columns.forEach((field, at) => {
      const text = values[at];
      if (field === undefined || !text) return;
      if (faults?.[at]) problems.push({ file, line, field, ...faults[at] });
      cells[field] = (options.numeric?.includes(field) ? numbers?.[at] : undefined) ?? text;
    });
    return { line, cells };
  });
  if (problems.length > 0) throw new InputError(problems);
  return { rows, fromSheet: true };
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
  const records = (await parseRecords(file, withLongIntegersQuoted(text))).flatMap(({ line, value }) =>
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

function headingProblems(headings: string[], options: TableOptions, columnOf: ColumnFinder): Problem[] {
  const { columns, required, sparse } = options;
  const strays = headings.filter((heading) => columnOf(heading) === undefined);
  const problems = columns.flatMap((field): Problem[] => {
    const matches = headings.filter((heading) => columnOf(heading) === field);
    if (matches.length > 1) return [{ field, problem: "this column is given twice", fix: "Remove or rename one." }];
    if (matches.length === 1) return [];
    const misspelt = strays.find((stray) => resembles(stray, field));
    if (misspelt) return [{ field: misspelt, problem: "unknown column", fix: `Did you mean "${field}"?` }];
    if (!required.includes(field)) return [];
    const found = headings.slice(0, 20).map((heading) => heading.slice(0, 40));
    return [{ field, problem: "this column is missing", fix: `Add it. The columns found are: ${found.join(", ")}.` }];
  });
  if (problems.length > 0 || sparse || strays.length < headings.length) return problems;
  return [{ problem: "no heading names a column", fix: `The columns are ${someOf(columns, 20)}.` }];
}

/** A typo, swapped letters, or the name with a unit, as in "Price (cents)". */
function resembles(heading: string, column: string): boolean {
  const [given, name] = [looseName(heading.replace(/[([].*/, "")), looseName(column)];
  const letters = (text: string) => [...text].sort().join("");
  return letters(given) === letters(name) || distance(given, name) <= Math.min(2, Math.floor(name.length / 4));
}
