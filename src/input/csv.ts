import { CsvError, parse } from "csv-parse/sync";
import { InputError } from "../base/errors.js";
import { type ColumnFinder, columnsNamed, type Grid, type GridRow, HEADER_SEARCH_LINES } from "./grid.js";

const DELIMITERS = [",", ";", "\t", "|"];

/** Finds the delimiter and the header, as those that name the most known columns, and the records below. */
export function parseCsv(file: string, text: string, columnOf: ColumnFinder): Grid {
  const lines = text.split("\n", HEADER_SEARCH_LINES);
  const declared = /^"?sep=(.)/i.exec(text)?.[1];
  const candidates = lines.flatMap((source, index) =>
    (declared ? [declared] : DELIMITERS).map((delimiter) => {
      const known = columnsNamed(source.split(delimiter), columnOf);
      return { index, delimiter, score: known.size + (source.trim() ? 0 : -1) };
    }),
  );
  const { index, delimiter } = candidates.reduce((best, next) => (next.score > best.score ? next : best));
  const start = lines.slice(0, index).reduce((length, line) => length + line.length + 1, 0);
  const [header = { line: 1, values: [] }, ...below] = recordsOf(file, text.slice(start), delimiter, index);
  return { header, below };
}

/** Lenient reading would let a quote that is never closed swallow the rows down to the next one. */
const swallowsRows = (cell: string, source: string): boolean =>
  cell.includes("\n") && !source.includes(`"${cell.replaceAll('"', '""')}"`);

function recordsOf(file: string, text: string, delimiter: string, linesAbove: number): GridRow[] {
  const records: GridRow[] = [];
  let line = linesAbove + 1;
  let offset = 0;
  const bytesOfText = Buffer.from(text);
  const unclosed = () => {
    const fix = 'Close the quoted value, and write a quote inside it as "".';
    return new InputError({ file, line, problem: "a double quote is not closed", fix });
  };
  try {
    parse(bytesOfText, {
      delimiter,
      ltrim: delimiter !== "\t",
      relax_column_count: true,
      relax_quotes: true,
      on_record(cells: string[], { lines, bytes }) {
        const source = bytesOfText.toString("utf8", offset, bytes);
        if (cells.some((cell) => swallowsRows(cell, source))) throw unclosed();
        offset = bytes;
        const values = cells.map((cell) => cell.trim());
        if (values.some(Boolean)) records.push({ line, values });
        line = linesAbove + lines + 1;
        return null;
      },
    });
  } catch (error) {
    throw error instanceof CsvError ? unclosed() : error;
  }
  return records;
}
