import { lines } from "../format.js";
import type { Section } from "./sections.js";

/** What a backslash does not make literal, and what pdfLaTeX cannot set in our own labels. */
const SPELLED: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "`": "\\textasciigrave{}",
  // At the start of a row, these would be read as options of the line break before them.
  "[": "{[}",
  "*": "{*}",
  τ: "$\\tau$",
};

const latexText = (text: string): string =>
  text.replace(/[\\~^<>|`[*τ&%$#_{}]/g, (char) => SPELLED[char] ?? `\\${char}`).replace(/-(?=-)/g, "-{}");

/** It needs the booktabs package. */
export function latexSection({ title, rows: [header = [], ...rows], note }: Section): string {
  const line = (cells: readonly string[]) => `${cells.map(latexText).join(" & ")} \\\\`;
  return lines(
    "\\begin{table}",
    "\\centering",
    `\\caption{${latexText(note ? `${title}. ${note}` : title)}}`,
    `\\begin{tabular}{${"l".repeat(header.length)}}`,
    ...["\\toprule", line(header), "\\midrule", ...rows.map(line), "\\bottomrule"],
    "\\end{tabular}",
    "\\end{table}",
  );
}
