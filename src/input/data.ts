import type { Json } from "../base/json.js";
import { isJsonLines, noticeRepeatedKeys, parseJson, parseRecords, withLongIntegersQuoted } from "./json.js";
import { withinDepth } from "./nesting.js";
import { syntaxError } from "./syntax.js";
import { formatOf, readText } from "./text.js";
import type { TextRule } from "./yaml.js";

/** YAML and TOML parse far more slowly than JSON. */
const MAX_MARKUP_BYTES = 5 * 2 ** 20;

/**
 * A YAML, TOML, JSON Lines or JSON file, by its extension; any other is read as JSON. JSON Lines gives a list. Data that
 * holds ids gives `isText`, and its whole numbers past 2^53 then come as text.
 */
export async function readData(file: string, { isText }: { isText?: TextRule } = {}): Promise<Json> {
  const format = formatOf(file);
  if (format === "toml") return parseToml(file, readText(file, { maxBytes: MAX_MARKUP_BYTES }));
  if (format === "yaml" || format === "yml") {
    const text = readText(file, { maxBytes: MAX_MARKUP_BYTES });
    return (await import("./yaml.js")).parseYaml(file, text, isText);
  }
  const text = isText ? withLongIntegersQuoted(readText(file)) : readText(file);
  if (format === "jsonl" || format === "ndjson" || isJsonLines(text))
    return (await parseRecords(file, text)).map(({ value }) => value);
  const value = await parseJson(file, text);
  await noticeRepeatedKeys(file, text);
  return value;
}

async function parseToml(file: string, text: string): Promise<Json> {
  const { parse, TomlError } = await import("smol-toml");
  let value: unknown;
  try {
    value = parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const { line, message } = error;
    const problem = `not valid TOML: ${message.split("\n")[0]?.replace("Invalid TOML document: ", "")}`;
    const fix = "Write each setting once, as name = value, with text in quotes.";
    throw syntaxError({ file, line, problem, fix }, text.split("\n")[line - 1]);
  }
  // Dates become their text.
  return JSON.parse(JSON.stringify(withinDepth(value, file)));
}
