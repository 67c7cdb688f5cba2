import { stringify } from "csv-stringify/sync";

export type CsvCell = string | number | null | undefined;

/** One line of CSV whose text no spreadsheet takes for a formula: such a cell gets an apostrophe in front. */
export function csvRow(cells: readonly CsvCell[]): string {
  // Some spreadsheets trim a cell before they read it, and some split an unquoted one at semicolons or tabs.
  const string = (text: string) => (/^\s+[-+=@－＋＝＠]/.test(text) ? `'${text}` : text);
  return stringify([cells], { escape_formulas: true, quoted_match: /[;\t\r]/, cast: { string } });
}

/** A cell's text without the apostrophe that `csvRow` put before it. */
export const withoutFormulaGuard = (cell: string): string => cell.replace(/^'(?=[\t\n\r]|\s*[-+=@－＋＝＠])/, "");
