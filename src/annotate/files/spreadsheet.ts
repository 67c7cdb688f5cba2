import { csvRow } from "../../report/export/csv-rows.js";
import type { Sheet } from "./sheet.js";

/** Excel's limit is 32,767 characters, and a formula guard may take one. */
const CELL_LENGTH = 32_000;

/** Cuts after a line where it can, and never inside a character. */
function cellsFor(text: string): string[] {
  const cells: string[] = [];
  let rest = text;
  while (rest.length > CELL_LENGTH) {
    const head = rest.slice(0, CELL_LENGTH).replace(/[\ud800-\udbff]$/, "");
    const lineEnd = head.lastIndexOf("\n") + 1;
    const cut = lineEnd > CELL_LENGTH / 2 ? lineEnd : head.length;
    cells.push(rest.slice(0, cut));
    rest = rest.slice(cut);
  }
  return [...cells, rest];
}

/** Text too long for a cell goes on in further columns: `transcript`, `transcript_part_2`, and so on. */
export function* sheetAsCsv({ episodes, columns, annotator }: Sheet): Iterable<string> {
  const parts = Object.keys(episodes[0]?.reading ?? {}).flatMap((name) => {
    const length = episodes.reduce((most, { reading }) => Math.max(most, cellsFor(reading[name] ?? "").length), 1);
    return Array.from({ length }, (_, at) => ({ name, at, heading: at === 0 ? name : `${name}_part_${at + 1}` }));
  });
  const headings = [...columns.map(({ name }) => name), ...parts.map(({ heading }) => heading)];
  // Excel needs the byte order mark to read UTF-8. Other programs take it for part of the first heading, so that is `row`.
  yield `\ufeff${csvRow(["row", "episode", "annotator", ...headings])}`;
  for (const [row, { episode, reading }] of episodes.entries()) {
    const texts = parts.map(({ name, at }) => cellsFor(reading[name] ?? "")[at]);
    yield csvRow([row + 1, episode, annotator, ...columns.map(() => null), ...texts]);
  }
}
