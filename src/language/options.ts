import { isQuestion, sentencesOf } from "./sentences.js";

/** One of several things that an agent offers to choose from. */
export interface Option {
  /** As the agent wrote it. */
  said: string;
  /** Its number or letter in a list. */
  label?: string;
  /** In English, where that is not what was said. */
  meaning?: string;
}

const ITEM = /^(\s*)(?:[-•*+]\s+)?(?:[*#\s]*(?:option\s+)?\(?(\d{1,2}|[a-z])[.):]\**\s+|[-•*+]\s+)(.+)$/i;
const RULE = /^[\s|:-]+$/;
const MOST_OPTIONS = 60;

const bare = (text: string): string => text.replace(/[*`]/g, "").trim();

/** Lines that stand under an item, or bullets between numbered ones, describe that item. */
function listedIn(lines: readonly string[]): Option[] {
  const options: Option[] = [];
  let margin: number | undefined;
  for (const line of lines) {
    const [, indent = "", label, text] = ITEM.exec(line.slice(0, 500)) ?? [];
    if (text === undefined) continue;
    margin ??= indent.length;
    const last = options.at(-1);
    if (last && (indent.length > margin || (last.label && !label))) last.said += `, ${bare(text)}`;
    else options.push({ said: bare(text), label });
  }
  return options;
}

function tabledIn(lines: readonly string[]): Option[] {
  const rows = lines.filter((line) => line.trim().startsWith("|"));
  return rows.flatMap((row, at) => {
    if (RULE.test(row) || RULE.test(rows[at + 1] ?? "x")) return [];
    const cells = row.split("|").map(bare).filter(Boolean);
    const label = /^(?:\d{1,2}|[a-z])$/i.test(cells[0] ?? "") ? cells.shift() : undefined;
    return { said: cells.join(", "), label };
  });
}

/** The alternatives of a question, or else of the sentence that it points back to. */
function spokenIn(message: string): Option[] {
  const sentences = sentencesOf(message).map(({ text }) => text);
  const at = sentences.findLastIndex((text) => isQuestion(text) || / or /.test(text));
  const text = / or /.test(sentences[at] ?? "") ? sentences[at] : sentences[at - 1];
  const parts =
    text
      ?.replace(/[.?!]$/, "")
      .split(/^.{0,200}?: |,? (?:or|and) |[,;] /)
      .filter(Boolean) ?? [];
  return parts.map((said) => ({ said }));
}

/** The options in a message that asks for a choice: the rows of a table, the items of a list, or parts of a sentence. */
export function optionsIn(message: string): Option[] {
  const lines = message.split("\n");
  const found = [tabledIn(lines), listedIn(lines), spokenIn(message)].find(({ length }) => length > 1);
  return found?.slice(0, MOST_OPTIONS) ?? [];
}
