import { type Usage, uncountedCalls } from "../base/usage.js";
import type { Interval } from "../stats/intervals.js";
import type { Rate } from "../stats/metrics.js";

export const percent = (share: number | null): string => (share === null ? "n/a" : `${(share * 100).toFixed(1)}%`);

export const ABSENT = "n/a";

export const scoreSpan = (ends: readonly number[]): string => ends.map((end) => end.toFixed(3)).join(" to ");

/** "0.750 (0.188 to 1.000)" */
export const scoreText = (value: number | undefined, interval: Interval | undefined): string =>
  value === undefined || !interval ? ABSENT : `${value.toFixed(3)} (${scoreSpan(interval)})`;

const signed = (value: number): string => `${value > 0 ? "+" : ""}${value.toFixed(3)}`;

/** "+0.100 (-0.050 to +0.250)" */
export const differenceText = ({ difference, interval }: { difference: number; interval: Interval }): string =>
  `${signed(difference)} (${interval.map(signed).join(" to ")})`;

/** Of rows by k, the first eight and the last. */
export const shownKs = <T>(rows: readonly T[]): T[] => rows.filter((_, at) => at < 8 || at === rows.length - 1);

export const range = ([low, high]: Interval): string => `${(low * 100).toFixed(1)} to ${(high * 100).toFixed(1)}`;

/** "4 of 6, 66.7% (30.0 to 90.3)" */
export function rateText({ count, of, rate, interval }: Rate): string {
  return of === 0 ? "no cases" : `${count} of ${of}, ${percent(rate)} (${range(interval)})`;
}

export const dollars = (cost: number | null): string =>
  cost === null ? "unknown" : `$${cost.toFixed(cost < 1 ? 4 : 2)}`;

/** A count of tokens, which calls that came without counts make a lower bound or leave unknown. */
export function tokensText(usage: Usage, tokens: number, written: (count: number) => string = String): string {
  const uncounted = uncountedCalls(usage);
  if (uncounted === 0) return written(tokens);
  return tokens === 0 ? "unknown" : `at least ${written(tokens)}`;
}

export function indent(text: string, by = "  "): string {
  return text.replace(/^(?=.)/gm, by);
}

/** Rows as aligned columns. */
export function columns(rows: readonly (readonly (string | number)[])[]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, String(cell).length);
  return rows
    .map((row) =>
      row
        .map((cell, at) => String(cell).padEnd(widths[at] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** "state 4, output 1" */
export const listed = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .map(([name, count]) => `${name} ${count}`)
    .join(", ");

/** The parts that are there, one a line. */
export const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join("\n");

/** The parts that are there, with a blank line between them. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** A word as it must be typed in a shell. */
export function shellWord(word: string): string {
  return /^[\w./:@=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** For each party and kind of failure that any of these runs has, its name and its count in each. */
export function failureRows(...runs: Record<string, Record<string, number>>[]): (string | number)[][] {
  const found = runs.flatMap((run) =>
    Object.entries(run).flatMap(([party, kinds]) => Object.keys(kinds).map((kind) => ({ party, kind }))),
  );
  const rows = found.map(({ party, kind }) => [`${party}: ${kind}`, ...runs.map((run) => run[party]?.[kind] ?? 0)]);
  return [...new Map(rows.map((row) => [row[0], row])).values()];
}
