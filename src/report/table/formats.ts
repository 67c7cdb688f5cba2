import { columns, lines, paragraphs } from "../format.js";
import { markdownTable, markdownText } from "../markdown.js";
import { tableCsv } from "./csv.js";
import { latexSection } from "./latex.js";
import { type Section, sectionsOf } from "./sections.js";
import type { Table } from "./table.js";

const sectioned = (write: (section: Section) => string) => (table: Table) =>
  paragraphs(...sectionsOf(table).map(write));

export const TABLE_FORMATS = {
  text: sectioned(({ title, rows, note }) => lines(title, columns(rows), note)),
  markdown: sectioned(({ title, rows, note }) =>
    paragraphs(`### ${markdownText(title)}`, markdownTable(rows.map((row) => row.map(markdownText))), note),
  ),
  csv: tableCsv,
  latex: sectioned(latexSection),
};

export type TableFormat = keyof typeof TABLE_FORMATS;
