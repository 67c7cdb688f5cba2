import { z } from "zod";
import { InputError, type Problem } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import { suggest } from "../base/suggest.js";
import type { Dataset } from "../env/dataset.js";
import type { Domain } from "../env/domain.js";
import { type CheckKind, type Task, taskSchema } from "../env/task.js";
import type { Place } from "../input/parse.js";
import { parseWith } from "../input/parse.js";
import { readTau2Messages } from "./messages.js";
import { ownDatabaseField } from "./own-database.js";
import { type RewardType, type Tau2Task, tau2TaskSchema } from "./task-schema.js";
import { metadataFor } from "./task-text.js";

/** The kind of check that stands for each of τ²-bench's reward components. */
export const KIND_OF = {
  DB: "state",
  ENV_ASSERTION: "assertion",
  ACTION: "required_call",
  COMMUNICATE: "output",
  NL_ASSERTION: "question",
} as const satisfies Record<RewardType, CheckKind>;

/** What converting a task needs to know of its surroundings. */
export interface TaskContext {
  domain: Domain;
  splitsOf(id: string): string[];
  editsFor: NonNullable<Dataset["editsFor"]>;
  installed?: Dataset["installed"];
}

const indent = (text: string): string => text.replace(/^(?=.*\S)/gm, "\t");
const section = (label: string, text: string | null | undefined): string[] => (text ? [`${label}:`, indent(text)] : []);

function scenarioText({ persona, instructions }: Tau2Task["user_scenario"]): string {
  const body =
    typeof instructions === "string"
      ? instructions
      : [
          `Domain: ${instructions.domain}`,
          ...section("Reason for call", instructions.reason_for_call),
          ...section("Known info", instructions.known_info),
          ...section("Unknown info", instructions.unknown_info),
          ...section("Task instructions", instructions.task_instructions),
        ].join("\n");
  return [...section("Persona", persona), ...section("Instructions", body)].join("\n");
}

function situation({ description: parts, user_scenario, ticket }: Tau2Task) {
  const description = [parts?.purpose, parts?.relevant_policies, parts?.notes].filter(Boolean).join("\n");
  return { ...(description && { description }), scenario: scenarioText(user_scenario), ...(ticket && { ticket }) };
}

function expectations({ evaluation_criteria: criteria }: Tau2Task) {
  const gold = criteria?.actions ?? [];
  const counted = new Set<CheckKind>(criteria?.reward_basis.map((type) => KIND_OF[type]));
  // With neither list there is no target state, whereas an empty list of actions means "change nothing".
  if (!criteria?.actions && !criteria?.env_assertions) counted.delete("state");
  const statements = counted.has("question") ? (criteria?.nl_assertions ?? []) : [];
  return {
    actions: gold.map(({ name, arguments: args }) => ({ tool: name, arguments: args })),
    requiredCalls: gold.map(({ name, arguments: args, compare_args: compare }) => ({
      tool: name,
      arguments: args,
      ...(compare && { compare }),
    })),
    assertions: (criteria?.env_assertions ?? []).map(({ func_name, arguments: args, assert_value }) => ({
      name: func_name,
      arguments: args,
      expected: assert_value,
    })),
    outputs: (criteria?.communicate_info ?? [])
      .filter(Boolean)
      .map((value) => ({ type: "substring" as const, value, alternatives: [] })),
    questions: statements.map((question) => ({ question, answer: "yes" as const })),
    advisory: Object.values(KIND_OF).filter((kind) => !counted.has(kind)),
  } satisfies Partial<Task>;
}

async function toTask(task: Tau2Task, metadata: JsonObject, place: Place, context: TaskContext): Promise<Task> {
  const { initialization_data: data, initialization_actions: steps, message_history } = task.initial_state ?? {};
  const isUserTool = (name: string) => context.domain.tools.some((tool) => tool.name === name && tool.owner === "user");
  return {
    id: task.id,
    splits: context.splitsOf(task.id),
    ...situation(task),
    setup: [
      ...(data ? await context.editsFor({ agent: data.agent_data ?? {}, user: data.user_data ?? {} }) : []),
      ...(steps ?? []).map(({ func_name, arguments: args }) => ({ call: func_name, arguments: args })),
    ],
    history: readTau2Messages(message_history ?? [], {
      file: place.file,
      field: `${place.field}.initial_state.message_history`,
    }),
    ...(task.user_tools && { userTools: task.user_tools.every(isUserTool) ? task.user_tools : [] }),
    ...expectations(task),
    alternatives: [],
    forbiddenCalls: [],
    requiredRates: {},
    singleReply: false,
    metadata,
  };
}

function unknownFunctions(tasks: readonly Tau2Task[], file: string, domain: Domain): Problem[] {
  const setups = [...(domain.setups ?? []), ...domain.tools].map(({ name }) => name);
  const assertions = (domain.assertions ?? []).map(({ name }) => name);
  const unknown = (field: string, calls: { func_name: string }[] | null | undefined, known: string[]): Problem[] =>
    (calls ?? [])
      .filter(({ func_name }) => !known.includes(func_name))
      .map(({ func_name }) => ({
        file,
        field,
        problem: `${domain.name} has no function "${func_name}"`,
        fix: suggest(func_name, known),
      }));
  return tasks.flatMap(({ initial_state, evaluation_criteria }, at) => [
    ...unknown(`tasks[${at}].initial_state.initialization_actions`, initial_state?.initialization_actions, setups),
    ...unknown(`tasks[${at}].evaluation_criteria.env_assertions`, evaluation_criteria?.env_assertions, assertions),
  ]);
}

function ownDatabases(originals: readonly JsonObject[], file: string): Problem[] {
  const problem = "this names a database of the task's own, which is not read here";
  const fix =
    "Put its rows in initial_state.initialization_data, or make it the domain's database, and remove the field.";
  return originals.flatMap((task, at) => {
    const field = ownDatabaseField(task);
    return field ? [{ file, field: `tasks[${at}].${field}`, problem, fix }] : [];
  });
}

const taskList = z.object({ tasks: z.array(tau2TaskSchema) });

/** Checks τ²-bench's tasks, as found in `file`, and turns them into ours. `texts` come from `taskTexts`. */
export async function convertTasks(
  originals: readonly JsonObject[],
  file: string,
  context: TaskContext,
  texts: readonly (string | undefined)[] = [],
): Promise<Task[]> {
  const elsewhere = ownDatabases(originals, file);
  if (elsewhere.length > 0) throw new InputError(elsewhere);
  const { tasks } = parseWith(taskList, { tasks: originals }, { file });
  const problems = unknownFunctions(tasks, file, context.domain);
  const seen = new Set<string>();
  for (const [at, { id }] of tasks.entries()) {
    if (seen.has(id)) {
      problems.push({ file, field: `tasks[${at}].id`, problem: `"${id}" is used twice`, fix: "Rename one of them." });
    }
    seen.add(id);
  }
  if (problems.length > 0) throw new InputError(problems);
  const converted = await Promise.all(
    tasks.map((task, at) =>
      toTask(task, metadataFor(originals[at] ?? {}, texts[at]), { file, field: `tasks[${at}]` }, context),
    ),
  );
  return context.installed?.adopt(converted) ?? converted;
}

/** Tasks to be read and exported, but never played, so they need no domain. A part in a fork's own form is not shown. */
export function readableTasks(originals: readonly JsonObject[], texts: readonly (string | undefined)[]): Task[] {
  const { description, user_scenario, ticket, evaluation_criteria } = tau2TaskSchema.shape;
  const lenient = z.object({
    id: z.string(),
    description: description.catch(null),
    user_scenario: user_scenario.catch({ instructions: "" }),
    ticket: ticket.catch(null),
    evaluation_criteria: evaluation_criteria.catch(null),
  });
  const tasks = originals.map((original, at): Task => {
    const task = lenient.parse(original);
    const metadata = metadataFor(original, texts[at]);
    return { ...taskSchema.parse({ id: task.id }), ...situation(task), ...expectations(task), metadata };
  });
  // A merged file may list a task twice.
  return [...new Map(tasks.map((task) => [task.id, task])).values()];
}
