// What CSV files and worksheets have in common: rows of cells, with a header somewhere near the top.

import { InputError, type Problem } from "../base/errors.js";

/** The column that a heading stands for. */
export type ColumnFinder = (heading: string) => string | undefined;

export interface GridRow {
  line: number;
  /** Trimmed text. */
  values: string[];
  /** In a worksheet, the value of each cell that holds a number. */
  numbers?: (number | undefined)[];
  /** In a worksheet, what is wrong with each cell whose value is lost. */
  faults?: (Problem | undefined)[];
}

export interface Grid {
  header: GridRow;
  below: GridRow[];
}

export interface Sheet {
  name: string;
  rows: GridRow[];
}

const TOTAL = /^((grand )?totals?|sum|summe|gesamt):?$/i;
/** How far down the header may be. */
export const HEADER_SEARCH_LINES = 30;

export const columnsNamed = (headings: readonly string[], columnOf: ColumnFinder): Set<string> =>
  new Set(headings.flatMap((heading) => columnOf(heading) ?? []));

/** A worksheet's header is the row that names the most known columns. */
export function gridIn({ rows }: Sheet, columnOf: ColumnFinder): Grid {
  const scores = rows.slice(0, HEADER_SEARCH_LINES).map(({ values }) => columnsNamed(values, columnOf).size);
  const [header = { line: 1, values: [] }, ...below] = rows.slice(scores.indexOf(Math.max(...scores)));
  return { header, below };
}

/** The rows that are data, or an error if one cannot be trusted. */
export function dataRows(file: string, { header, below }: Grid): GridRow[] {
  const headings = header.values.join("\n");
  // Joining exports repeats the header, and copying from a page brings its code fence along.
  const rows = below.filter(({ values }) => ![headings, "```"].includes(values.join("\n")));
  const problems = rows
    .filter(({ values }) => values.slice(header.values.length).some(Boolean))
    .map(
      ({ line, values }): Problem => ({
        file,
        line,
        problem: `this row has ${values.length} cells, but the header has ${header.values.length}`,
        fix: "Put double quotes around each value that holds the separator, such as a comma.",
      }),
    );
  const last = rows.at(-1);
  if (last?.values.includes("") && TOTAL.test(last.values.find(Boolean) ?? "")) {
    const fix = "Remove it. If it is data, move it above another row.";
    problems.push({ file, line: last.line, problem: "this looks like a row of totals", fix });
  }
  if (problems.length > 0) throw new InputError(problems);
  return rows;
}
