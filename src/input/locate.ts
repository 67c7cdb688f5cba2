import { isCollection, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { Problem } from "../base/errors.js";
import { formatOf, readText } from "./text.js";

/** Larger files are machine-written, and would take long to parse again. */
const MAX_BYTES = 2 ** 20;

/** Adds the line to each problem that names a field of a YAML or JSON file. JSON is YAML, so one parser serves both. */
export function withLines(problems: readonly Problem[]): Problem[] {
  const finders = new Map<string, (field: string) => number | undefined>();
  return problems.map((problem) => {
    const { file, line, field } = problem;
    if (!file || !field || line !== undefined || !["yaml", "yml", "json"].includes(formatOf(file))) return problem;
    const find = finders.get(file) ?? lineFinder(file);
    finders.set(file, find);
    return { ...problem, line: find(field) };
  });
}

function lineFinder(file: string): (field: string) => number | undefined {
  const lineCounter = new LineCounter();
  let text: string;
  try {
    text = readText(file, { maxBytes: MAX_BYTES });
  } catch {
    // The field's path is enough to find the problem.
    return () => undefined;
  }
  const { contents, errors } = parseDocument(text, { lineCounter, uniqueKeys: false });
  if (errors.length > 0) return () => undefined;
  return (field) => {
    const steps = field.match(/[^.[\]]+/g) ?? [];
    let node: unknown = contents;
    let offset: number | undefined;
    // Paths name a top-level list, as in tasks[3], although the file does not.
    for (const step of isSeq(contents) && !field.startsWith("[") ? steps.slice(1) : steps) {
      if (!isCollection(node)) break;
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step) : undefined;
      const start = pair?.key ?? node.get(step, true);
      if (!isNode(start)) break;
      offset = start.range?.[0];
      node = pair ? pair.value : start;
    }
    return offset === undefined ? undefined : lineCounter.linePos(offset).line;
  };
}
