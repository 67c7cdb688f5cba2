import { CsvError, parse } from "csv-parse/sync";
import { InputError, type Problem } from "../base/errors.js";

/** The column that a heading stands for. */
export type ColumnFinder = (heading: string) => string | undefined;

export interface CsvRecord {
  line: number;
  values: string[];
}

const DELIMITERS = [",", ";", "\t", "|"];
const TOTAL = /^((grand )?totals?|sum|summe|gesamt):?$/i;
/** How far down the header may be. */
export const HEADER_SEARCH_LINES = 30;

/** Finds the delimiter and the header, as those that name the most known columns, and the records below. */
export function parseCsv(file: string, text: string, columnOf: ColumnFinder) {
  const lines = text.split("\n", HEADER_SEARCH_LINES);
  const declared = /^"?sep=(.)/i.exec(text)?.[1];
  const candidates = lines.flatMap((source, index) =>
    (declared ? [declared] : DELIMITERS).map((delimiter) => {
      const known = new Set(source.split(delimiter).flatMap((heading) => columnOf(heading) ?? []));
      return { index, delimiter, score: known.size + (source.trim() ? 0 : -1) };
    }),
  );
  const { index, delimiter } = candidates.reduce((best, next) => (next.score > best.score ? next : best));
  const start = lines.slice(0, index).reduce((length, line) => length + line.length + 1, 0);
  const [header = { line: 1, values: [] }, ...below] = recordsOf(file, text.slice(start), delimiter, index);
  return { delimiter, header, records: recordsBelow(file, header, below, delimiter) };
}

/** The records that are data, or an error if one cannot be trusted. */
export function recordsBelow(file: string, header: CsvRecord, below: CsvRecord[], delimiter: string): CsvRecord[] {
  const headings = header.values.join("\n");
  // Joining exports repeats the header, and copying from a page brings its code fence along.
  const records = below.filter(({ values }) => ![headings, "```"].includes(values.join("\n")));
  const problems = records
    .filter(({ values }) => values.slice(header.values.length).some(Boolean))
    .map(
      ({ line, values }): Problem => ({
        file,
        line,
        problem: `this row has ${values.length} cells, but the header has ${header.values.length}`,
        fix: `Put double quotes around each value that holds ${JSON.stringify(delimiter)}.`,
      }),
    );
  const last = records.at(-1);
  if (last?.values.includes("") && TOTAL.test(last.values.find(Boolean) ?? "")) {
    const fix = "Remove it. If it is data, move it above another row.";
    problems.push({ file, line: last.line, problem: "this looks like a row of totals", fix });
  }
  if (problems.length > 0) throw new InputError(problems);
  return records;
}

/** Lenient reading would let a quote that is never closed swallow the rows down to the next one. */
const swallowsRows = (cell: string, source: string): boolean =>
  cell.includes("\n") && !source.includes(`"${cell.replaceAll('"', '""')}"`);

function recordsOf(file: string, text: string, delimiter: string, linesAbove: number): CsvRecord[] {
  const records: CsvRecord[] = [];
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
