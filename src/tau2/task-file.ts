import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { InputError, messageOf, type Problem } from "../base/errors.js";
import { fingerprint, isJsonObject, type Json, type JsonObject, tryParseJson } from "../base/json.js";
import { suggest } from "../base/suggest.js";
import { jsonObject } from "../env/action.js";
import type { Dataset } from "../env/dataset.js";
import type { Task } from "../env/task.js";
import type { DomainFunction } from "../env/tool.js";
import { DomainBug, perform, type World } from "../env/world.js";
import { readData } from "../input/data.js";
import { parseWith, problemsIn } from "../input/parse.js";
import { readText, stemOf } from "../input/text.js";
import { taskTexts } from "./task-text.js";
import { convertTasks, type TaskContext } from "./tasks.js";

const taskFileSchema = z.object({ tasks: z.array(jsonObject) });
const splitsSchema = z.record(z.string(), z.array(z.string()));

/** τ²-bench keeps the splits of `NAME.json` in `split_NAME.json`. */
async function splitsBeside(file: string): Promise<Record<string, string[]> | undefined> {
  const splitFile = join(dirname(file), `split_${stemOf(file)}.json`);
  return existsSync(splitFile) ? parseWith(splitsSchema, await readData(splitFile), { file: splitFile }) : undefined;
}

export function splitFinder(splits: Record<string, string[]> | null | undefined): TaskContext["splitsOf"] {
  const members = Object.entries(splits ?? {}).map(([name, ids]) => ({ name, ids: new Set(ids) }));
  return (id) => (splits ? members.filter(({ ids }) => ids.has(id)).map(({ name }) => name) : ["base"]);
}

/** The tasks of a file in τ²-bench's form: a list, `{ tasks }` or one task. */
export async function tasksIn(file: string, content: Json, context: Omit<TaskContext, "splitsOf">, text: string) {
  const isSingle = isJsonObject(content) && "id" in content;
  const wrapped = isSingle ? { tasks: [content] } : isJsonObject(content) ? content : { tasks: content };
  const { tasks } = parseWith(taskFileSchema, wrapped, { file });
  const splits = await splitsBeside(file);
  const json = Buffer.from(isSingle ? `[${text}]` : text);
  return {
    tasks: await convertTasks(tasks, file, { ...context, splitsOf: splitFinder(splits) }, taskTexts(json)),
    digest: fingerprint(json, JSON.stringify(splits ?? {})),
  };
}

/** τ²-bench skips a step that it cannot run, so with a misspelt one an idle agent would pass. */
function unknownTools(tasks: readonly Task[], file: string, { world, domain }: Dataset): Problem[] {
  const known = domain.tools.map(({ name }) => name);
  return tasks.flatMap(({ actions }, at) =>
    actions.flatMap(({ tool }, step) => {
      const field = `tasks[${at}].evaluation_criteria.actions[${step}].name`;
      return world.tool(tool) ? [] : [{ file, field, problem: `unknown tool "${tool}"`, fix: suggest(tool, known) }];
    }),
  );
}

/** An assertion with a mistyped argument never holds, and the agent would be blamed. */
function wrongArguments(tasks: readonly Task[], file: string, { domain }: Dataset): Problem[] {
  const check = (known: readonly DomainFunction[], name: string, args: JsonObject, field: string) => {
    const input = known.find((each) => each.name === name)?.input;
    return input ? problemsIn(input, args, { file, field: `${field}.arguments` }) : [];
  };
  const setups = [...(domain.setups ?? []), ...domain.tools];
  return tasks.flatMap(({ setup, assertions }, at) => [
    ...setup
      .filter((step) => "call" in step)
      .flatMap((step, n) =>
        check(setups, step.call, step.arguments, `tasks[${at}].initial_state.initialization_actions[${n}]`),
      ),
    ...assertions.flatMap((each, n) =>
      check(
        domain.assertions ?? [],
        each.name,
        each.arguments,
        `tasks[${at}].evaluation_criteria.env_assertions[${n}]`,
      ),
    ),
  ]);
}

async function firstFailure({ setup, actions }: Task, world: World): Promise<string | undefined> {
  try {
    let state = await world.start(setup);
    for (const action of actions) {
      const outcome = await perform(world, state, action);
      if (!outcome.ok) return `${action.tool}: ${outcome.refusal}`;
      state = outcome.state;
    }
    return undefined;
  } catch (error) {
    if (error instanceof DomainBug) return messageOf(error.cause);
    throw error;
  }
}

/** For the same reason, tasks that were written for τ²-bench's rows must not be played on a domain's own. */
async function refuseOtherDatabase(tasks: readonly Task[], file: string, { name, world }: Dataset): Promise<void> {
  for (const [at, task] of tasks.entries()) {
    const failure = await firstFailure(task, world);
    if (failure === undefined) continue;
    throw new InputError({
      file,
      field: `tasks[${at}]`,
      problem: `this task is in τ²-bench's form, and fails on the rows that come with ${name} (${failure})`,
      fix: "If it was written for τ²-bench's database, add --tau2-data DIR. Otherwise correct it.",
    });
  }
}

/** Without the comments and trailing commas that people type, so that each task's text can be exported. */
async function asPlainJson(text: string): Promise<string> {
  if (tryParseJson(text) !== undefined) return text;
  const { stripComments } = await import("jsonc-parser");
  return stripComments(text).replace(/("(?:[^"\\]|\\.)*")|,(?=\s*[\]}])/g, "$1");
}

/** A user's task file for a loaded dataset, or undefined if it is not in τ²-bench's form. */
export async function readTau2Tasks(file: string, dataset: Dataset): Promise<Task[] | undefined> {
  const content = await readData(file);
  const entries = [(isJsonObject(content) && content.tasks) || content].flat().filter(isJsonObject);
  if (!entries.some((entry) => "user_scenario" in entry)) return undefined;
  if (entries.some((entry) => "tausim" in entry)) {
    const problem = "these are tausim's own tasks as an export writes them, without some of their checks";
    throw new InputError({ file, problem, fix: "Give --tasks the file that they were written in." });
  }
  const noStores = () => {
    const problem = "a task has initialization_data, which edits τ²-bench's database";
    throw new InputError({ file, problem, fix: "Add --tau2-data DIR, or use initialization_actions." });
  };
  const { domain, protocol, installed, editsFor = noStores } = dataset;
  const { tasks } = await tasksIn(file, content, { domain, editsFor, installed }, await asPlainJson(readText(file)));
  const problems = [...unknownTools(tasks, file, dataset), ...wrongArguments(tasks, file, dataset)];
  if (problems.length > 0) throw new InputError(problems);
  if (domain.tau2 && protocol !== "tau2") await refuseOtherDatabase(tasks, file, dataset);
  return tasks;
}
