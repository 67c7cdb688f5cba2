import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { groupBy } from "../../base/collections.js";
import { InputError } from "../../base/errors.js";
import { suggest } from "../../base/suggest.js";
import type { SeedSource } from "../../env/domain.js";
import type { TableInfo } from "../../env/tables.js";
import { readData } from "../../input/data.js";
import type { Sheet } from "../../input/grid.js";
import { looseName } from "../../input/names.js";
import { notice } from "../../input/notice.js";
import { type Place, parseWith } from "../../input/parse.js";
import { isWorkbook, placeOfSheet, sheetHolding, sheetsIn } from "../../input/table.js";
import { formatOf, stemOf } from "../../input/text.js";
import type { Problems } from "../problems.js";
import { pathFrom } from "../source.js";
import { columnNamed, headingsOf } from "./columns.js";
import { readSqliteTables } from "./sqlite-file.js";

/** Where one table's rows are. `table` is the name that the user gave it. */
export type TableSource = { table: string } & (
  | { file: string; sheet?: Sheet; rows?: undefined }
  | (Place & { field: string; rows: readonly unknown[] })
);

type Tables = readonly TableInfo[];

const TEXT_TABLES = ["csv", "tsv", "json", "jsonl", "ndjson"];
/** Hidden files, the lock files of spreadsheets, and what Windows leaves in folders. */
const CLUTTER = /^[.~]|^(thumbs\.db|desktop\.ini)$/i;

export const tableNamed = (given: string, tables: Tables): TableInfo | undefined =>
  tables.find(({ key, name }) => [key, name].map(looseName).includes(looseName(given)));

/** The source of each table that a domain's `seed` gives. Files and sheets that fill none are named on standard error. */
export async function sourcesOf(
  seed: Exclude<SeedSource, (...args: never) => unknown>,
  folder: string,
  tables: Tables,
  problems: Problems,
): Promise<TableSource[]> {
  if (typeof seed === "string") return sourcesAt(pathFrom(folder, seed), tables, problems);
  const sources: TableSource[] = [];
  const inWorkbooks: { file: string; info: TableInfo }[] = [];
  for (const [table, source] of Object.entries(seed)) {
    const info = tableNamed(table, tables);
    if (typeof source !== "string") sources.push(...(source ? [{ table, field: `seed.${table}`, rows: source }] : []));
    else if (info && isWorkbook(source)) inWorkbooks.push({ file: pathFrom(folder, source), info });
    else sources.push({ table, file: pathFrom(folder, source) });
  }
  for (const group of groupBy(inWorkbooks, ({ file }) => file)) {
    const wanted = group.map(({ info }) => info);
    const unused = () => "`seed` takes no table from it. Give this file for each table that it holds.";
    sources.push(...((await problems.attempt(() => sheetSources(group[0].file, wanted, wanted, unused))) ?? []));
  }
  return sources;
}

async function sourcesAt(file: string, tables: Tables, problems: Problems): Promise<TableSource[]> {
  if (!existsSync(file)) throw new InputError({ file, problem: "no such file or folder", fix: "Correct `seed`." });
  const isFolder = statSync(file).isDirectory();
  if (isFolder || isWorkbook(file)) {
    const names = isFolder ? readdirSync(file).filter((name) => !CLUTTER.test(name)) : undefined;
    const sources = await sourcesIn(names?.map((name) => join(file, name)) ?? [file], tables, problems);
    if (sources.length > 0 || problems.any) return sources;
    const fix = `Name a CSV, JSON Lines or .xlsx file, or a worksheet, after each table. ${suggestTable("", tables)}`;
    throw new InputError({ file, problem: isFolder ? "no table files here" : "no table can be read from it", fix });
  }
  const format = formatOf(file);
  const isData = ["json", "yaml", "yml", "toml"].includes(format);
  if (!isData && TEXT_TABLES.includes(format)) {
    const fix = 'Say which table it fills, as in `seed: { orders: "orders.csv" }`, or name its folder.';
    throw new InputError({ file, problem: "this file holds one table, not a whole seed", fix });
  }
  const lists = isData ? await listsIn(file, tables) : readSqliteTables(file, tables);
  return Object.entries(lists).map(([table, rows]) => ({ table, file, field: table, rows }));
}

async function listsIn(file: string, tables: Tables): Promise<Record<string, unknown[]>> {
  const data = await readData(file, {
    isText([table = "", name = ""]) {
      const info = tableNamed(table, tables);
      const column = info && columnNamed(name, info)?.[1];
      return column?.dataType === "string" || column?.getSQLType() === "integer";
    },
  });
  return parseWith(z.record(z.string(), z.array(z.unknown())), data, { file });
}

export const suggestTable = (name: string, tables: Tables): string =>
  suggest(
    name,
    tables.map(({ key }) => key),
  );

/** A text file outranks a worksheet for the same table, since people keep a workbook beside its export. */
async function sourcesIn(files: readonly string[], tables: Tables, problems: Problems): Promise<TableSource[]> {
  const texts = files.filter((file) => TEXT_TABLES.includes(formatOf(file)));
  const sources: TableSource[] = texts.map((file) => ({ table: stemOf(file), file }));
  const textFor = (info?: TableInfo) => info && texts.find((file) => tableNamed(stemOf(file), tables) === info);
  const open = tables.filter((info) => !textFor(info));
  for (const file of files.filter((each) => !texts.includes(each))) {
    if (!isWorkbook(file)) {
      notice(file, "not used. A seed folder's tables are CSV, TSV, JSON, JSON Lines or .xlsx files directly in it.");
      continue;
    }
    const unused = (sheet: string) => {
      const other = textFor(tableNamed(sheet, tables) ?? tableNamed(stemOf(file), tables));
      return other
        ? `its table is given twice, and was read from ${basename(other)}. Keep one.`
        : `no table has its name. ${suggestTable(sheet, tables)}`;
    };
    const own = tableNamed(stemOf(file), open);
    try {
      sources.push(...(await sheetSources(file, own ? [own] : [], open, unused)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // It may be no part of the seed, if the tables come from elsewhere.
      if (own || texts.length === 0) problems.add(error.problems);
      else notice(file, `not used: ${error.problems[0]?.problem}.`);
    }
  }
  return sources;
}

/** A worksheet fills the `open` table that it is named after. Failing that, a `wanted` one is found by its headings. */
async function sheetSources(file: string, wanted: Tables, open: Tables, whyUnused: (sheet: string) => string) {
  const sheets = await sheetsIn(file);
  const named = sheets.filter(({ name }) => tableNamed(name, open));
  const others = sheets.filter((sheet) => !named.includes(sheet));
  const sources = named.map((sheet) => ({ table: sheet.name, file, sheet }));
  for (const info of wanted.filter((each) => !named.some(({ name }) => tableNamed(name, [each])))) {
    const sheet = sheetHolding(file, others.length > 0 ? others : sheets, headingsOf(info));
    sources.push({ table: info.key, file, sheet });
  }
  for (const sheet of others.filter((each) => !sources.some((source) => source.sheet === each)))
    notice(placeOfSheet(file, sheet), `not used: ${whyUnused(sheet.name)}`);
  return sources;
}
