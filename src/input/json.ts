import type { ParseError } from "jsonc-parser";
import { InputError, type Problem } from "../base/errors.js";
import { type Json, tryParseJson } from "../base/json.js";
import { someOf } from "../base/text.js";
import { quoted } from "./cells.js";
import { tooDeep, withinDepth } from "./nesting.js";
import { notice } from "./notice.js";
import { isLongInteger } from "./numbers.js";
import { mayBeSecret, syntaxError } from "./syntax.js";

export interface NumberedValue {
  line: number;
  value: Json;
}

const MAX_BAD_LINES = 20;
/** A bracket, perhaps below comments. */
const OPENS_A_LIST = /^\s*(?:(?:\/\/[^\n]*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)\s*)*\[/;
const COMMENT_STRING_OR_NUMBER = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|-?\d[\d.eE+-]*/g;
/** A logger's line, such as `[12:00] started`, which opens no list. */
const OPENS_WITH_A_TAG = /^\s*\[[^\]\n{["]*\] *\w/;

/** JSON, also with the comments and trailing commas that people type. `firstLine` is where the text is in its file. */
export async function parseJson(file: string, text: string, firstLine = 1): Promise<Json> {
  const strict = tryParseJson(text);
  const value = strict === undefined ? await parseLeniently(file, text, firstLine) : strict;
  return withinDepth(value, file, firstLine === 1 ? undefined : firstLine);
}

/** Makes text of the whole numbers that parsing would round, so that a long id keeps its digits. */
export function withLongIntegersQuoted(json: string): string {
  if (!/(?:^|[:,[\s])-?\d{16}/.test(json)) return json;
  return json.replace(COMMENT_STRING_OR_NUMBER, (token) => (isLongInteger(token) ? `"${token}"` : token));
}

/** JSON lets the last of two equal keys win, so that a table or a setting would vanish without a word. */
export async function noticeRepeatedKeys(file: string, text: string): Promise<void> {
  const { visit } = await import("jsonc-parser");
  const open: Set<string>[] = [];
  const repeated: string[] = [];
  visit(text, {
    onObjectBegin: () => void open.push(new Set()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, _offset, _length, line) {
      if (open.at(-1)?.has(key)) repeated.push(`${quoted(key)} on line ${line + 1}`);
      open.at(-1)?.add(key);
    },
  });
  if (repeated.length > 0) notice(file, `only the last counts of a key that is given twice: ${someOf(repeated)}.`);
}

function fixFor(near = "", before = ""): string {
  // Python writes these for missing values.
  if (/^(NaN|-?Infinity|None)\b/.test(near)) return "Write null for a missing value.";
  if (before === "0" && /^\d/.test(near)) return "Put a value with leading zeros in quotes.";
  return near ? "Check the commas, brackets and double quotes there." : "Check that it was saved in full.";
}

async function parseLeniently(file: string, text: string, firstLine: number): Promise<Json> {
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: ParseError[] = [];
  let value: Json;
  try {
    value = parse(text, errors, { allowTrailingComma: true });
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(file) : error;
  }
  const [first] = errors;
  if (!first) return value;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase();
  const near = text.slice(first.offset, first.offset + 30).split("\n")[0];
  const linesAbove = (near ? text.slice(0, first.offset) : text.trimEnd()).split("\n").length - 1;
  const source = text.split("\n", linesAbove + 1).at(-1) ?? "";
  const where = near ? (mayBeSecret(source) ? "" : ` at \`${near}\``) : " at the end";
  const fix = fixFor(near, text[first.offset - 1]);
  throw syntaxError({ file, line: firstLine + linesAbove, problem: `not valid JSON: ${cause}${where}`, fix }, source);
}

/** Takes the problems of a line that is then left out. Without one, any bad line is an error. */
type OnBadLine = (problems: readonly Problem[]) => void;

/** An object that was indented, as `jq` does it, runs from a lone brace to the next line that is not indented. */
function lastLineOfValue(lines: readonly string[], first: number): number {
  if (lines[first]?.trimEnd() !== "{") return first;
  let last = first + 1;
  while (/^(\s|$)/.test(lines[last] ?? "end")) last++;
  return lines[last]?.startsWith("}") ? last : last - 1;
}

async function parseJsonLines(file: string, text: string, onBadLine?: OnBadLine): Promise<NumberedValue[]> {
  const values: NumberedValue[] = [];
  const problems: Problem[] = [];
  const lines = text.split("\n");
  for (let next = 0; next < lines.length; ) {
    const index = next;
    next = lastLineOfValue(lines, index) + 1;
    const source = lines.slice(index, next).join("\n");
    // Joining files leaves byte order marks between lines, and `trim` removes those too.
    const json = source.trim();
    if (json === "" || /^(#|\/\/)/.test(json)) continue;
    try {
      values.push({ line: index + 1, value: await parseJson(file, json.replace(/,$/, ""), index + 1) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (onBadLine) onBadLine(error.problems.map((problem) => ({ ...problem, line: index + 1 })));
      else if (problems.push(...error.problems) >= MAX_BAD_LINES) break;
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return values;
}

/** Whether the text has a whole JSON value on its first line and more after it. */
export function isJsonLines(text: string): boolean {
  const [first = "", second] = text.trim().split("\n", 2);
  return second !== undefined && tryParseJson(first) !== undefined;
}

/** The items of a JSON list, or the values of JSON Lines, whichever the text holds. */
export async function parseRecords(file: string, text: string, onBadLine?: OnBadLine): Promise<NumberedValue[]> {
  if (!OPENS_A_LIST.test(text) || OPENS_WITH_A_TAG.test(text) || isJsonLines(text))
    return parseJsonLines(file, text, onBadLine);
  const items = [await parseJson(file, text)].flat();
  const { visit } = await import("jsonc-parser");
  const lines: number[] = [];
  let depth = 0;
  const note = (line: number) => {
    if (depth === 1) lines.push(line + 1);
  };
  const open = (_offset: number, _length: number, line: number) => {
    note(line);
    depth++;
  };
  const close = () => {
    depth--;
  };
  visit(text, {
    onObjectBegin: open,
    onArrayBegin: open,
    onObjectEnd: close,
    onArrayEnd: close,
    onLiteralValue: (_value, _offset, _length, line) => note(line),
  });
  return items.map((value, index) => ({ line: lines[index] ?? 1, value }));
}
