import { highest } from "../base/collections.js";
import { oneLine, printable } from "../base/text.js";

/** Text on one line, in which nothing is taken for markup, mathematics, an emoji or a link. */
export const markdownText = (text: string): string =>
  printable(oneLine(text)).replace(/[\\`*_[\]<>|&~$#@]|:(?=\S)|(?<=www)\./gi, "\\$&");

/** The first row is the header. The cells are Markdown already. */
export function markdownTable([header = [], ...rows]: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

const fenceFor = (text: string, least: number): string =>
  "`".repeat(Math.max(least, highest(text.match(/`+/g)?.map(({ length }) => length) ?? []) + 1));

/** For a page on which text could also mention a person or link to a ticket, which no backslash prevents. */
export function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = text.includes("`") ? " " : "";
  return fence + padding + printable(oneLine(text)) + padding + fence;
}

export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}text\n${printable(text)}\n${fence}`;
}
