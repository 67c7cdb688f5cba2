import { statSync } from "node:fs";
import { isSeq, parseDocument, stringify } from "yaml";
import { InputError } from "../../base/errors.js";
import { isJsonObject, type Json, sameJson } from "../../base/json.js";
import type { TaskInput } from "../../env/task.js";
import { formatOf, readText } from "../../input/text.js";
import { parseYaml } from "../../input/yaml.js";
import { writeOutput } from "../../report/export/output.js";
import { indent } from "../../report/format.js";

const tasksIn = (value: Json): Json => (isJsonObject(value) ? (value.tasks ?? null) : value);

/** What the dashes of a file's list of tasks are indented by. */
function marginOf(text: string): string {
  const document = parseDocument(text);
  const list = isSeq(document.contents) ? document.contents : document.get("tasks", true);
  const start = (isSeq(list) && list.range?.[0]) || 0;
  return " ".repeat(start - (text.slice(0, start).lastIndexOf("\n") + 1));
}

function reads(file: string, text: string, tasks: readonly unknown[]): boolean {
  try {
    return sameJson(tasksIn(parseYaml(file, text)), tasks);
  } catch {
    return false;
  }
}

/** Adds a task at the end of a YAML task file as text, which leaves the comments and layout above it as they are. */
export async function appendTask(file: string, task: TaskInput): Promise<void> {
  const refuse = (problem: string, fix: string) => new InputError({ file, problem, fix });
  if (!/^ya?ml$/.test(formatOf(file)) || /\.gz$/i.test(file)) {
    throw refuse("is not a YAML file", "Give --out a name that ends in .yaml.");
  }
  const before = statSync(file, { throwIfNoEntry: false })?.size ? readText(file) : "";
  const earlier = before ? (tasksIn(parseYaml(file, before)) ?? []) : [];
  const list = Array.isArray(earlier) ? earlier : [];
  if (list.some((other) => isJsonObject(other) && String(other.id) === task.id)) {
    throw refuse(`already has a task "${task.id}"`, "Name the new one with --id.");
  }
  const entry = indent(stringify([task], { lineWidth: 0, aliasDuplicateObjects: false }), marginOf(before));
  const gap = !before ? "" : before.endsWith("\n") ? "\n" : "\n\n";
  const after = before + gap + entry;
  if (!reads(file, after, [...list, task])) {
    throw refuse("does not end in a list of tasks, so none can be added", "Give --out another file.");
  }
  await writeOutput(file, [after]);
}
