import type Database from "better-sqlite3";
import { z } from "zod";
import { InputError } from "../base/errors.js";
import { canonicalJson, fingerprint } from "../base/json.js";
import { type Budgets, budgetsSchema } from "../env/budget.js";
import type { Dataset } from "../env/dataset.js";
import type { Domain, Text } from "../env/domain.js";
import { describeTables, quote } from "../env/tables.js";
import { flattenTask, type Task } from "../env/task.js";
import { World } from "../env/world.js";
import { readData } from "../input/data.js";
import { parseWith } from "../input/parse.js";
import { readText } from "../input/text.js";
import { shapeProblems } from "./domain-shape.js";
import { Problems } from "./problems.js";
import { loadSeed } from "./seed.js";
import { type DomainSource, findDomain, pathFrom } from "./source.js";
import { collectTasks } from "./task-file.js";

export interface DatasetOptions {
  /** A bundled name, a folder, a file, an installed package, or the domain itself. */
  domain: string | Domain;
  /** A checkout of τ²-bench, or its `data` folder, whose rows, policy and tasks replace the domain's own. */
  tau2Data?: string;
}

/** Reads and checks a domain with its data. One `InputError` lists every mistake. */
export async function loadDataset({ domain, tau2Data }: DatasetOptions): Promise<Dataset> {
  const source = await findDomain(domain);
  if (tau2Data !== undefined) {
    const { loadTau2Dataset } = await import("../tau2/dataset.js");
    return loadTau2Dataset(source.domain, source.name, tau2Data);
  }
  if (source.name !== source.domain.name) {
    throw new InputError({
      problem: `${source.name} exists only on τ²-bench's data`,
      fix: `Add --tau2-data DIR, or use --domain ${source.domain.name}.`,
    });
  }
  return assemble(source);
}

export async function assemble(source: DomainSource): Promise<Dataset> {
  const { domain, name, folder } = source;
  const problems = new Problems();
  problems.add(shapeProblems(domain));
  const sqlite = await problems.attempt(() => loadSeed(domain, folder));
  const rules = await problems.attempt(() => readRules(source));
  const placed = await collectTasks([domain.tasks].flat(), { folder }, problems);
  if (problems.any || !sqlite || !rules) throw problems.toError();
  const tasks = placed.flatMap(({ task }) => flattenTask(task));
  const digest = fingerprint(...seedText(domain, sqlite), rules.policy, rules.soloPolicy, canonicalJson(tasks));
  return { name, domain, protocol: "tausim", world: new World(domain, sqlite), ...rules, tasks, fingerprint: digest };
}

/** The policy texts and the budgets. */
export async function readRules({ domain, folder }: DomainSource) {
  const textOf = (text: Text) => (typeof text === "string" ? text : readText(pathFrom(folder, text.file)));
  const policy = textOf(domain.policy);
  const budgets =
    typeof domain.budgets === "string"
      ? await readBudgets(pathFrom(folder, domain.budgets))
      : parseWith(budgetsSchema, domain.budgets ?? { classes: [] }, { field: "budgets" });
  return { policy, soloPolicy: domain.soloPolicy === undefined ? policy : textOf(domain.soloPolicy), budgets };
}

export async function readBudgets(file: string): Promise<Budgets> {
  const { classes } = parseWith(budgetsSchema.extend({ $schema: z.string().optional() }), await readData(file), {
    file,
  });
  return { classes };
}

/** The tasks of a further file, checked against a loaded dataset. */
export async function readTasks(file: string, _dataset: Dataset): Promise<Task[]> {
  const problems = new Problems();
  const placed = await collectTasks([file], { folder: "." }, problems);
  if (problems.any) throw problems.toError();
  return placed.flatMap(({ task }) => flattenTask(task));
}

function seedText({ schema }: Domain, sqlite: Database.Database): string[] {
  return describeTables(schema).map(({ name }) =>
    JSON.stringify([
      name,
      sqlite
        .prepare(`SELECT * FROM ${quote(name)} ORDER BY rowid`)
        .raw()
        .all(),
    ]),
  );
}
