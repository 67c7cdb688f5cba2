import { is } from "drizzle-orm";
import { getTableConfig, SQLiteColumn, type SQLiteTable } from "drizzle-orm/sqlite-core";
import { messageOf, type Problem } from "../base/errors.js";
import { isJsonObject } from "../base/json.js";
import type { Budgets } from "../env/budget.js";
import type { Domain, Schema } from "../env/domain.js";
import { buildSeed } from "../env/sqlite/seed.js";
import { describeTables, type TableInfo } from "../env/tables.js";
import { isAwaited, type Tool } from "../env/tool.js";
import { toolSpec } from "../env/tool-spec.js";
import { namesOf, unknown } from "./problems.js";

/** What model providers accept. */
const TOOL_NAME = /^[\w-]{1,64}$/;

/** The positions of names that appeared earlier in the list. */
function repeatsIn(names: readonly string[]): number[] {
  return names.flatMap((name, at) => (names.indexOf(name) < at ? [at] : []));
}

function definedTwice(list: string, named: readonly { name: string }[] = []): Problem[] {
  return repeatsIn(namesOf(named)).map((at) => ({
    field: `${list}[${at}].name`,
    problem: `"${named[at]?.name}" is defined twice`,
    fix: "Rename or remove one.",
  }));
}

/** Mistakes that keep the tables from being created or compared. */
export function schemaProblems({ schema }: Domain): Problem[] {
  const tables = describeTables(schema);
  const repeated = repeatsIn(tables.map(({ name }) => name.toLowerCase()));
  const found = tables.flatMap((info, at) => {
    const problems = [...keyProblems(info, tables), ...columnProblems(info)];
    if (repeated.includes(at)) problems.push({ problem: `two tables are named "${info.name}"`, fix: "Rename one." });
    return problems.map((each) => ({ ...each, field: ["schema", info.key, each.field].filter(Boolean).join(".") }));
  });
  return found.length > 0 ? found : sqlProblems(schema);
}

function sqlProblems(schema: Schema): Problem[] {
  try {
    buildSeed(schema).close();
    return [];
  } catch (error) {
    const fix = "Correct the check, default or index concerned.";
    return [{ field: "schema", problem: `SQLite refuses it: ${messageOf(error)}`, fix }];
  }
}

function keyProblems({ table, primaryKey, references }: TableInfo, tables: readonly TableInfo[]): Problem[] {
  const problems: Problem[] = [];
  const { columns, primaryKeys } = getTableConfig(table);
  const composite = "primaryKey({ columns: [a, b] })";
  if (primaryKey.length === 0) {
    problems.push({ problem: "no primary key", fix: `Add .primaryKey() to a column, or ${composite} to the table.` });
  } else if (primaryKeys.length + columns.filter((column) => column.primary).length > 1) {
    problems.push({ problem: "more than one primary key", fix: `For a key of several columns, use ${composite}.` });
  }
  for (const { columns, parent, parentColumns } of references) {
    const target = tables.find(({ name }) => name === parent);
    const field = columns.join();
    if (!target) {
      problems.push({ field, problem: `refers to ${parent}, which is not in the schema`, fix: "Add that table." });
    } else if (!uniqueKeysOf(target).includes(parentColumns.toSorted().join())) {
      const problem = `refers to ${parent}.${parentColumns.join()}, which is not unique`;
      problems.push({ field, problem, fix: "Refer to the primary key, or add .unique() there." });
    }
  }
  return problems;
}

function uniqueKeysOf({ table, primaryKey }: TableInfo): string[] {
  const { columns, uniqueConstraints, indexes } = getTableConfig(table);
  const keys = [
    ...columns.filter((column) => column.isUnique).map((column) => [column]),
    ...uniqueConstraints.map((unique) => unique.columns),
    ...indexes.filter(({ config }) => config.unique && !config.where).map(({ config }) => config.columns),
  ].map((key) => key.map((column) => (is(column, SQLiteColumn) ? column.name : "")));
  return [primaryKey, ...keys].map((names) => names.toSorted().join());
}

function columnProblems({ table }: TableInfo): Problem[] {
  const { columns } = getTableConfig(table);
  const repeated = repeatsIn(columns.map(({ name }) => name.toLowerCase()));
  return columns.flatMap((column, at): Problem[] => {
    const field = column.name;
    if (repeated.includes(at)) return [{ field, problem: "two columns have this name", fix: "Rename one." }];
    if (field.toLowerCase() === "rowid") return [{ field, problem: "SQLite reserves this name", fix: "Rename it." }];
    if (column.getSQLType() !== "blob" && column.dataType !== "bigint") return [];
    const fix = 'Use text(), text({ mode: "json" }), integer() or real().';
    return [{ field, problem: "blob and bigint columns have no JSON form, so they cannot be saved or compared", fix }];
  });
}

/** Mistakes in the tools and the other code of a domain. */
export function codeProblems(domain: Domain): Problem[] {
  const repeats = (["tools", "setups", "assertions"] as const).flatMap((list) => definedTwice(list, domain[list]));
  return [...repeats, ...domain.tools.flatMap(toolProblems), ...asyncProblems(domain), ...gradingProblems(domain)];
}

function toolProblems(tool: Tool, at: number): Problem[] {
  const problems: Problem[] = [];
  const report = (part: string, problem: string, fix: string) =>
    problems.push({ field: `tools[${at}].${part}`, problem, fix });
  if (!TOOL_NAME.test(tool.name)) {
    report("name", `models cannot call "${tool.name}"`, "Use up to 64 letters, digits, underscores and hyphens.");
  }
  try {
    if (toolSpec(tool).parameters.type !== "object") {
      report("input", `the input of ${tool.name} is not an object`, "Use z.strictObject({ … }).");
    }
  } catch (error) {
    const problem = `the input of ${tool.name} has no JSON Schema form: ${messageOf(error)}`;
    report("input", problem, "Use types that JSON has, such as z.iso.date() for z.date().");
  }
  return problems;
}

function asyncProblems(domain: Domain): Problem[] {
  const { tools, setups, assertions, sync, seed, invariants, conduct, prompts, followRequest, referenceAgent } = domain;
  const search = (value: unknown, field: string, owner: string): Problem[] => {
    if (Array.isArray(value)) return value.flatMap((item, at) => search(item, `${field}[${at}]`, owner));
    if (isJsonObject(value)) {
      const name = typeof value.name === "string" ? value.name : owner;
      const parts = Object.entries(value).filter(([key]) => key !== "input");
      return parts.flatMap(([key, part]) => search(part, field ? `${field}.${key}` : key, name));
    }
    if (typeof value !== "function" || value.constructor.name !== "AsyncFunction") return [];
    const fix = "Remove async and await. Queries are synchronous: end them with .get(), .all() or .run().";
    const otherwise = field.startsWith("tools")
      ? ' A tool that touches no rows may be async, with effect: "none".'
      : "";
    return [{ field, problem: `${owner} is async`, fix: fix + otherwise }];
  };
  const code = {
    tools: tools.map((tool) => !isAwaited(tool) && tool),
    setups,
    assertions,
    sync,
    invariants,
    conduct,
    prompts,
    followRequest,
    referenceAgent,
  };
  return search({ ...code, seed: typeof seed === "function" && seed }, "", "this function");
}

function gradingProblems({ schema, unordered = [], generatedIds = [], uncompared = [] }: Domain): Problem[] {
  const tables = describeTables(schema);
  const check = (list: string, mustBeKey: boolean) => (part: SQLiteTable | SQLiteColumn, at: number) => {
    const field = `${list}[${at}]`;
    const info = tables.find(({ table }) => table === (is(part, SQLiteColumn) ? part.table : part));
    if (!info) return [{ field, problem: "its table is not in the schema", fix: "Add the table to `schema`." }];
    if (!mustBeKey || !is(part, SQLiteColumn) || info.primaryKey.includes(part.name)) return [];
    const problem = `${info.name}.${part.name} is not part of the primary key`;
    return [{ field, problem, fix: "Add it to the key, or list it in `uncompared` instead." }];
  };
  return [
    ...unordered.flatMap(check("unordered", true)),
    ...generatedIds.flatMap(check("generatedIds", true)),
    ...uncompared.flatMap(check("uncompared", false)),
  ];
}

/** Repeated classes, and limits on tools that the domain lacks. */
export function budgetProblems({ classes }: Budgets, domain?: Domain): Problem[] {
  const tools = namesOf(domain?.tools ?? []);
  const unknownTools = (field: string, names: string[]) =>
    domain ? names.flatMap((name) => unknown(field, "tool", name, tools)) : [];
  return [
    ...definedTwice("classes", classes),
    ...classes.flatMap(({ allowedTools = [], maxCalls: { "*": _, ...limits } = {} }, at) => [
      ...unknownTools(`classes[${at}].allowedTools`, allowedTools),
      ...unknownTools(`classes[${at}].maxCalls`, Object.keys(limits)),
    ]),
  ];
}
