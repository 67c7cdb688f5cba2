import { isPair, isScalar, LineCounter, parseAllDocuments, type Scalar, visit } from "yaml";
import { InputError, messageOf } from "../base/errors.js";
import type { Json } from "../base/json.js";
import { isTooDeep, MAX_NESTING, tooDeep } from "./nesting.js";
import { syntaxError } from "./syntax.js";

const MAX_ALIASES = 1000;
const DEEP_BRACKETS = new RegExp(`(?:[[{]\\s*){${MAX_NESTING + 1}}|(?:- ){${MAX_NESTING + 1}}`);

/** Ids and phone numbers that YAML would read as numbers and so spell differently: 007, +4420, 12e45, 0x1F. */
function staysText({ value, source = "" }: Scalar, isId: boolean): boolean {
  if (typeof value !== "number" || String(value) === source) return false;
  return isId || /^(\+|-?0[\dxo]|\d+e\d+$|\d{16,}$)/i.test(source) || !Number.isFinite(value);
}

/** Several documents in one file give a list. */
export function parseYaml(file: string, text: string): Json {
  if (DEEP_BRACKETS.test(text)) throw tooDeep(file);
  const lineCounter = new LineCounter();
  const documents = parseAllDocuments(text, { lineCounter, prettyErrors: false, merge: true, schema: "core" });
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    if (error.code === "RESOURCE_EXHAUSTION") throw tooDeep(file);
    const { line } = lineCounter.linePos(error.pos[0]);
    const fix = 'Indent with spaces, give each key once, and quote text that holds ": " or starts with a symbol.';
    throw syntaxError({ file, line, problem: `not valid YAML: ${error.message}`, fix }, text.split("\n")[line - 1]);
  }
  const values = documents.flatMap((document): Json[] => {
    visit(document, {
      Scalar(_, node, path) {
        const parent = path.at(-1);
        const isId = isPair(parent) && isScalar(parent.key) && parent.key.value === "id";
        if (staysText(node, isId)) node.value = node.source;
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
  const value = values.length > 1 ? values.flat() : (values[0] ?? null);
  if (isTooDeep(value)) throw tooDeep(file);
  return value;
}
