import { stringify } from "csv-stringify/sync";
import { printable } from "../../base/text.js";

export type CsvCell = string | number | null | undefined;

/** One line of CSV. Control characters are spelled out, and a cell that looks like a formula gets an apostrophe. */
export function csvRow(cells: readonly CsvCell[]): string {
  // Some spreadsheets trim a cell before they read it, and some split an unquoted one at semicolons or tabs.
  const string = (text: string) => printable(text).replace(/^(?=\s+[-+=@－＋＝＠])/, "'");
  return stringify([cells], { escape_formulas: true, quoted_match: /[;\t]/, cast: { string } });
}

/** A cell's text without the apostrophe that `csvRow` put before it. */
export const withoutFormulaGuard = (cell: string): string => cell.replace(/^'(?=[\t\n\r]|\s*[-+=@－＋＝＠])/, "");
