import { oneLine } from "../base/text.js";

/** Text on one line, in which nothing is taken for markup, mathematics, an emoji or a link. */
export const markdownText = (text: string): string =>
  oneLine(text).replace(/[\\`*_[\]<>|&~$#@]|:(?=\S)|(?<=www)\./gi, "\\$&");

/** The first row is the header. The cells are Markdown already. */
export function markdownTable([header = [], ...rows]: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}
