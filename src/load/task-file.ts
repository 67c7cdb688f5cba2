import { resolve } from "node:path";
import { z } from "zod";
import { isJsonObject } from "../base/json.js";
import type { Dataset } from "../env/dataset.js";
import { type Task, taskSchema } from "../env/task.js";
import { readData } from "../input/data.js";
import { namedAs } from "../input/names.js";
import { parseForgivingly, parseWith } from "../input/parse.js";
import { readText } from "../input/text.js";
import type { TextRule } from "../input/yaml.js";
import { wrappedTasksSchema } from "./file-schemas.js";
import { importUserModule, isModuleFile } from "./module.js";
import type { Problems } from "./problems.js";
import { pathFrom } from "./source.js";

export type TaskTree = z.output<typeof taskSchema>;

export interface PlacedTask {
  task: TaskTree;
  file?: string;
  field: string;
}

/** Tasks are parsed one by one, so that a broken one does not hide the mistakes of the others. */
const listSchema = wrappedTasksSchema.extend({ tasks: z.array(z.unknown()) });

/** `firmware: 1.10` is not 1.1, among a script's facts or as an output. */
const isText: TextRule = (keys, beside) =>
  keys.includes("facts")
    ? keys.slice(keys.indexOf("facts")).some((key) => namedAs(key) === "code")
    : keys.includes("outputs") && ["id", "text"].includes(String(beside("type")));

async function entriesIn(file: string): Promise<unknown[]> {
  const module = isModuleFile(file) ? await importUserModule(resolve(file)) : undefined;
  const value = module ? (module.default ?? module.tasks) : await readData(file, { isText });
  if (Array.isArray(value)) return value;
  return isJsonObject(value) && "id" in value ? [value] : parseWith(listSchema, value, { file }).tasks;
}

/** The tasks of a file in τ²-bench's form, which every such task gives away by a field that ours do not have. */
export async function tasksInTau2Form(source: unknown, dataset: Dataset): Promise<Task[] | undefined> {
  if (typeof source !== "string" || isModuleFile(source) || !readText(source).includes("user_scenario"))
    return undefined;
  return (await import("../tau2/task-file.js")).readTau2Tasks(source, dataset);
}

/** Parses tasks and task files. Mistakes go to `problems`, and a task too broken to check further is left out. */
export async function collectTasks(
  sources: readonly unknown[],
  from: { folder: string; file?: string },
  problems: Problems,
): Promise<PlacedTask[]> {
  const tasks: PlacedTask[] = [];
  const take = (entry: unknown, file: string | undefined, index: number) => {
    const place = { file, field: `tasks[${index}]` };
    const parsed = parseForgivingly(taskSchema, entry, place);
    problems.add(parsed.problems);
    if (parsed.value) tasks.push({ task: parsed.value, ...place });
  };
  for (const [index, source] of sources.entries()) {
    if (typeof source !== "string") {
      take(source, from.file, index);
      continue;
    }
    const file = pathFrom(from.folder, source);
    const entries = (await problems.attempt(() => entriesIn(file))) ?? [];
    for (const [at, entry] of entries.entries()) take(entry, file, at);
  }
  return tasks;
}
