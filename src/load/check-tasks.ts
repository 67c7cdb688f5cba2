import { z } from "zod";
import { messageOf, type Problem } from "../base/errors.js";
import type { JsonObject } from "../base/json.js";
import { oncePer } from "../base/once.js";
import { type Budgets, DEFAULT_CLASS } from "../env/budget.js";
import { hasCode } from "../env/check.js";
import { type Domain, documentsIn } from "../env/domain.js";
import type { Script } from "../env/script.js";
import { isHuge, PAST_SAFE } from "../env/sqlite/integers.js";
import { describeTables, type TableInfo } from "../env/tables.js";
import type { Action, CallPattern, Output, SetupStep } from "../env/task.js";
import type { DomainFunction } from "../env/tool.js";
import type { World } from "../env/world.js";
import { DomainBug, ownerOf } from "../env/world.js";
import { isIsoDate, looksLikeDate } from "../input/dates.js";
import { looseName, namedAs } from "../input/names.js";
import { problemsIn } from "../input/parse.js";
import { namesOf, unknown } from "./problems.js";
import { storedColumns } from "./seed/columns.js";
import type { PlacedTask, TaskTree } from "./task-file.js";

type Node = NonNullable<TaskTree["branches"]>[number];

/** What tasks may refer to. A part that failed to load is absent, and the checks that need it are skipped. */
interface Surroundings {
  domain: Domain;
  budgets?: Budgets;
  world?: World;
}

const IN_FULL = "Write all of its digits, in quotes, and have the domain take it as text.";

const documentIds = oncePer((domain: Domain) => documentsIn(domain).map(({ id }) => id));

/** Everything that tasks name must exist and fit. */
export async function taskProblems(tasks: readonly PlacedTask[], around: Surroundings): Promise<Problem[]> {
  const tables = describeTables(around.domain.schema);
  const firstUse = new Map<string, string>();
  const byTask = tasks.map(async ({ task, file, field }) => {
    const inTree = (node: Node, id: string, at: string): Problem[] => {
      const earlier = firstUse.get(id);
      firstUse.set(id, earlier ?? [file, at].filter(Boolean).join(": "));
      const repeat = { field: `${at}.id`, problem: `the id "${id}" is also used by ${earlier}`, fix: "Rename one." };
      return [
        ...(earlier ? [repeat] : []),
        ...checkProblems(node, at, around.domain),
        ...(node.branches ?? []).flatMap((branch, n) => inTree(branch, `${id}/${branch.id}`, `${at}.branches[${n}]`)),
      ];
    };
    const problems = [...inTree(task, task.id, field), ...(await rootProblems(task, field, around, tables))];
    return problems.map((problem) => ({ ...problem, file }));
  });
  return (await Promise.all(byTask)).flat();
}

function checkProblems(node: Node, at: string, domain: Domain): Problem[] {
  const { tools, assertions = [], checks = [] } = domain;
  const solution = (field: string, actions: Action[]) =>
    actions.flatMap((action, n) => callProblems(`${field}[${n}]`, "tool", tools, action.tool, action.arguments));
  return [
    ...solution(`${at}.actions`, node.actions),
    ...node.alternatives.flatMap((actions, n) => solution(`${at}.alternatives[${n}]`, actions)),
    ...(["requiredCalls", "forbiddenCalls"] as const).flatMap((list) =>
      node[list].flatMap((pattern, n) => patternProblems(`${at}.${list}[${n}]`, tools, pattern)),
    ),
    ...node.assertions.flatMap((each, n) =>
      callProblems(`${at}.assertions[${n}]`, "assertion", assertions, each.name, each.arguments),
    ),
    ...(node.script?.lines ?? []).flatMap((line, n) => lineProblems(`${at}.script.lines[${n}]`, line, tools)),
    ...(node.checks ?? []).flatMap((check, n) =>
      hasCode(check) ? [] : unknown(`${at}.checks[${n}]`, "check", check.name, namesOf(checks)),
    ),
    ...(node.documents ?? []).flatMap((id, n) => unknown(`${at}.documents[${n}]`, "document", id, documentIds(domain))),
    ...node.outputs.flatMap((output, n) => outputProblems(`${at}.outputs[${n}]`, output)),
  ];
}

function lineProblems(at: string, { on, calls = [] }: Script["lines"][number], tools: Domain["tools"]): Problem[] {
  if (calls.length > 0 && on !== "turn") {
    return [{ field: `${at}.calls`, problem: "only a line said at the next turn has calls", fix: "Add on: turn." }];
  }
  const own = namesOf(tools.filter((tool) => ownerOf(tool) === "user"));
  return calls.flatMap(({ tool }, n) => unknown(`${at}.calls[${n}].tool`, "user tool", tool, own));
}

const NAME_FIELDS = { tool: "tool", assertion: "name", "set-up function": "call" };

function callProblems(
  at: string,
  kind: keyof typeof NAME_FIELDS,
  known: readonly DomainFunction[],
  name: string,
  args: JsonObject,
): Problem[] {
  const called = known.find((candidate) => candidate.name === name);
  if (!called) return unknown(`${at}.${NAME_FIELDS[kind]}`, kind, name, namesOf(known));
  const { input } = called;
  // z.object drops a misspelt argument silently.
  const strict = input instanceof z.ZodObject && !input.def.catchall ? strictly(input) : input;
  const field = `${at}.arguments`;
  const problems = problemsIn(strict, args, { field });
  return problems.length > 0 ? problems : roundedIds(field, args);
}

function roundedIds(at: string, values: JsonObject): Problem[] {
  return Object.entries(values)
    .filter(([name, value]) => isHuge(value) && namedAs(name) === "code")
    .map(([name, value]) => ({ field: `${at}.${name}`, problem: `${value} ${PAST_SAFE}`, fix: IN_FULL }));
}

const strictly = oncePer((input: z.ZodObject) => input.strict());

/** A pattern gives only the arguments that matter, so absent ones are no mistake. */
function patternProblems(at: string, tools: readonly DomainFunction[], pattern: CallPattern): Problem[] {
  const given = Object.keys(pattern.arguments);
  const isGiven = (field = "") =>
    given.some((name) => `${field}.`.replaceAll("[", ".").includes(`.arguments.${name}.`));
  return [
    ...callProblems(at, "tool", tools, pattern.tool, pattern.arguments).filter(
      ({ field }) => field === `${at}.tool` || isGiven(field),
    ),
    ...(pattern.compare ?? []).flatMap((name, n) => unknown(`${at}.compare[${n}]`, "argument", name, given)),
  ];
}

function outputProblems(at: string, { type, value, alternatives }: Output): Problem[] {
  return [value, ...alternatives].flatMap((each, n): Problem[] => {
    const [field, text] = [n === 0 ? `${at}.value` : `${at}.alternatives[${n - 1}]`, String(each)];
    if (isHuge(each)) return [{ field, problem: `${text} ${PAST_SAFE}`, fix: IN_FULL }];
    if ((type === "number" || type === "money") && !/^-?\d+(\.\d+)?$/.test(text)) {
      const fix = "Write it like 1234.5, with no currency sign or thousands separator.";
      return [{ field, problem: `"${text}" is not a plain number`, fix }];
    }
    if (type !== "date" || (text.length === 10 && isIsoDate(text))) return [];
    const problem = `"${text}" is ${looksLikeDate(text) ? "not written as year-month-day" : "not a date"}`;
    return [{ field, problem, fix: "Write it like 2025-03-14." }];
  });
}

/** Any name makes a split, so a slip in one that commands choose by default would drop the task silently. */
function splitProblems(field: string, name: string): Problem[] {
  const meant = ["base", "gate"].find((split) => split !== name && split === looseName(name.normalize("NFKC")));
  return meant ? [{ field, problem: `unknown split "${name}"`, fix: `Did you mean "${meant}"?` }] : [];
}

async function rootProblems(task: TaskTree, at: string, around: Surroundings, tables: readonly TableInfo[]) {
  const { domain, budgets, world } = around;
  const userTools = namesOf(domain.tools.filter((tool) => ownerOf(tool) === "user"));
  const check = world?.sessions ? outsideStepProblems : stepProblems;
  const setup = task.setup.flatMap((step, n) => check(`${at}.setup[${n}]`, step, domain, tables));
  // Loading must not run calls outside the process.
  const isTried = world && !world.sessions && setup.length === 0;
  return [
    ...(isTried ? await failedSetup(`${at}.setup`, task.setup, world) : setup),
    ...task.splits.flatMap((name, n) => splitProblems(`${at}.splits[${n}]`, name)),
    ...(task.userTools ?? []).flatMap((name, n) => unknown(`${at}.userTools[${n}]`, "user tool", name, userTools)),
    ...(task.class && budgets
      ? unknown(`${at}.class`, "budget class", task.class, [...new Set([...namesOf(budgets.classes), DEFAULT_CLASS])])
      : []),
  ];
}

function outsideStepProblems(at: string, step: SetupStep, domain: Domain): Problem[] {
  const fix = "Give the backend a tool that does it, declare that tool `hidden`, and name it in `call`.";
  return "call" in step
    ? stepProblems(at, step, domain, [])
    : [{ field: at, problem: "a backend's rows cannot be edited from here", fix }];
}

function stepProblems(at: string, step: SetupStep, domain: Domain, tables: readonly TableInfo[]): Problem[] {
  if ("call" in step) {
    return callProblems(at, "set-up function", [...(domain.setups ?? []), ...domain.tools], step.call, step.arguments);
  }
  const info = tables.find(({ key, name }) => key === step.table || name === step.table);
  if (!info) return unknown(`${at}.table`, "table", step.table, Object.keys(domain.schema));
  const [field, row] = "put" in step ? [`${at}.put`, step.put] : [`${at}.delete`, step.delete];
  const columns = storedColumns(info);
  const known = [...new Set(columns.flatMap(([key, { name }]) => [key, name]))];
  return [
    ...Object.keys(row).flatMap((name) => unknown(`${field}.${name}`, "column", name, known)),
    ...roundedIds(field, row),
    ...columns.flatMap(([key, column]): Problem[] => {
      const value = row[key] ?? row[column.name] ?? null;
      if (value !== null && column.dataType === "date") return momentProblems(`${field}.${key}`, value);
      // SQLite would store a value of the wrong type without complaint.
      if (value === null || !["string", "number", "boolean"].includes(column.dataType)) return [];
      const type = { string: z.string(), number: z.number() }[String(column.dataType)] ?? z.boolean();
      return problemsIn(type, value, { field: `${field}.${key}` });
    }),
  ];
}

/** A count since 1970 does not say whether it is of seconds or of milliseconds. */
function momentProblems(field: string, value: unknown): Problem[] {
  if (value instanceof Date || (typeof value === "string" && isIsoDate(value))) return [];
  const fix = "Write it like 2025-03-14T09:00:00Z.";
  return [{ field, problem: `${JSON.stringify(value)} is not a date in ISO 8601`, fix }];
}

async function failedSetup(field: string, steps: readonly SetupStep[], world: World): Promise<Problem[]> {
  try {
    if (steps.length > 0) await world.start(steps);
    return [];
  } catch (error) {
    if (!(error instanceof DomainBug)) throw error;
    return [
      { field, problem: `fails: ${messageOf(error.cause)}`, fix: "Correct the steps, or the rows they rely on." },
    ];
  }
}
