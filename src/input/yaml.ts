import { isMap, isPair, isScalar, Lexer, LineCounter, parseAllDocuments, type Scalar, visit } from "yaml";
import { InputError, messageOf } from "../base/errors.js";
import type { Json } from "../base/json.js";
import { MAX_NESTING, tooDeep, withinDepth } from "./nesting.js";
import { isLongInteger } from "./numbers.js";
import { syntaxError } from "./syntax.js";

const MAX_ALIASES = 1000;
const DEEP_DASHES = new RegExp(`(?:[-?] ){${MAX_NESTING + 1}}`);

/** Finds the nesting that would keep the parser busy for long, without parsing. */
function opensTooDeep(text: string): boolean {
  let depth = 0;
  for (const token of new Lexer().lex(text)) {
    if (token === "]" || token === "}") depth--;
    else if ((token === "[" || token === "{") && ++depth > MAX_NESTING) return true;
  }
  return DEEP_DASHES.test(text);
}

/** Whether the value under these keys is text. `beside` gives the values of the same mapping. */
export type TextRule = (keys: readonly string[], beside: (key: string) => unknown) => boolean;

/** Ids, phone numbers and versions that YAML would read as numbers and so spell differently: 007, +4420, 0x1F, 1.10. */
function staysText({ value, source = "" }: Scalar, path: readonly unknown[], isText?: TextRule): boolean {
  if (typeof value !== "number") return false;
  if (isLongInteger(source)) return true;
  if (String(value) === source) return false;
  if (/^(\+|-?0[\dxo]|\d+e\d+$)/i.test(source) || !Number.isFinite(value)) return true;
  const keys = path.filter(isPair).map(({ key }) => String(key));
  const isId = isPair(path.at(-1)) && keys.at(-1) === "id";
  return isId || !!isText?.(keys, (key) => path.findLast(isMap)?.get(key));
}

/** Several documents in one file give a list. */
export function parseYaml(file: string, text: string, isText?: TextRule): Json {
  if (opensTooDeep(text)) throw tooDeep(file);
  const lineCounter = new LineCounter();
  const invalid = (offset: number, cause: string) => {
    const { line } = lineCounter.linePos(offset);
    const fix = 'Indent with spaces, give each key once, and quote text that holds ": " or starts with a symbol.';
    return syntaxError({ file, line, problem: `not valid YAML: ${cause}`, fix }, text.split("\n")[line - 1]);
  };
  // The parser's own check for repeated keys takes quadratic time.
  const options = { lineCounter, prettyErrors: false, merge: true, schema: "core", uniqueKeys: false };
  const documents = parseAllDocuments(text, options);
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) throw error.code === "RESOURCE_EXHAUSTION" ? tooDeep(file) : invalid(error.pos[0], error.message);
  const values = documents.flatMap((document): Json[] => {
    visit(document, {
      Map(_, { items }) {
        const seen = new Set<string | undefined>();
        for (const key of items.map((item) => item.key).filter(isScalar)) {
          if (seen.has(key.source)) throw invalid(key.range?.[0] ?? 0, `the key "${key.source}" is given twice`);
          seen.add(key.source);
        }
      },
      Scalar(_, node, path) {
        if (staysText(node, path, isText)) node.value = node.source;
      },
    });
    try {
      const value: Json = document.toJS({ maxAliasCount: MAX_ALIASES });
      return value === null ? [] : [value];
    } catch (cause) {
      const fix = `Define each anchor before its aliases. They may expand to at most ${MAX_ALIASES} copies.`;
      throw new InputError({ file, problem: messageOf(cause), fix });
    }
  });
  return withinDepth(values.length > 1 ? values.flat() : (values[0] ?? null), file);
}
