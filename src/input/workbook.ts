import readWorkbook, { type Row } from "read-excel-file/universal";
import { InputError, messageOf } from "../base/errors.js";
import { someOf } from "../base/text.js";
import { type ColumnFinder, HEADER_SEARCH_LINES, recordsBelow } from "./csv.js";
import { readBytes } from "./text.js";

async function worksheetsIn(file: string) {
  const bytes = readBytes(file);
  try {
    return await readWorkbook(new Blob([bytes]));
  } catch (error) {
    const fix = "Open it in a spreadsheet, and save it as .xlsx with no password, or as CSV.";
    throw new InputError({ file, problem: `cannot be read as a workbook: ${messageOf(error)}`, fix });
  }
}

const textOf = (cell: Row[number]) =>
  cell instanceof Date ? cell.toISOString() : String(cell ?? "").replace(/\r\n?/g, "\n");

/** The table in an .xlsx file, as text. It may be on any worksheet, and a record's line is its row. */
export async function parseWorkbook(file: string, columnOf: ColumnFinder, required: readonly string[]) {
  const candidates = (await worksheetsIn(file)).flatMap(({ sheet, data }) => {
    const records = data
      .map((row, at) => ({ line: at + 1, values: row.map(textOf) }))
      .filter(({ values }) => values.some(Boolean));
    return records.slice(0, HEADER_SEARCH_LINES).map((header, at) => {
      const known = new Set(header.values.flatMap((heading) => columnOf(heading) ?? []));
      const isComplete = required.every((column) => known.has(column));
      return { sheet, header, isComplete, score: known.size, below: () => records.slice(at + 1) };
    });
  });
  const complete = candidates.filter(({ isComplete }) => isComplete);
  const sheets = [...new Set(complete.map(({ sheet }) => sheet))];
  if (sheets.length > 1) {
    const fix = "Put the rows on one worksheet, or save each worksheet as a file of its own.";
    throw new InputError({ file, problem: `several worksheets hold such a table: ${someOf(sheets)}`, fix });
  }
  const [best] = (complete.length > 0 ? complete : candidates).toSorted((a, b) => b.score - a.score);
  if (!best) throw new InputError({ file, problem: "the workbook is empty", fix: "Check that it was saved in full." });
  // Its numbers are written as in a file with commas.
  const delimiter = ",";
  return { delimiter, header: best.header, records: recordsBelow(file, best.header, best.below(), delimiter) };
}
