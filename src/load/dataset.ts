import type Database from "better-sqlite3";
import { InputError } from "../base/errors.js";
import { canonicalJson, fingerprint, type JsonObject } from "../base/json.js";
import { withAwaitedTools } from "../env/awaited-tools.js";
import type { Budgets } from "../env/budget.js";
import type { Dataset } from "../env/dataset.js";
import { documentText } from "../env/documents.js";
import { type BackendDomain, type Domain, documentsIn, type Text } from "../env/domain.js";
import { SqliteWorld } from "../env/sqlite/world.js";
import { describeTables, quote } from "../env/tables.js";
import { flattenTask, type Task } from "../env/task.js";
import type { World } from "../env/world.js";
import { readData } from "../input/data.js";
import { type Place, parseForgivingly } from "../input/parse.js";
import { readText, trimmedLines } from "../input/text.js";
import { BUNDLED } from "./bundled.js";
import { cachedDataset } from "./bundled-cache.js";
import { budgetProblems, codeProblems, schemaProblems } from "./check-domain.js";
import { taskProblems } from "./check-tasks.js";
import { withDocuments } from "./documents.js";
import { shapeProblems } from "./domain-shape.js";
import { budgetFileSchema } from "./file-schemas.js";
import { firstFormOf } from "./first-form.js";
import { Problems } from "./problems.js";
import { loadInstalled } from "./python.js";
import { loadSeed } from "./seed/seed.js";
import { type DomainSource, findDomain, pathFrom } from "./source.js";
import { collectTasks, tasksInTau2Form } from "./task-file.js";

export interface DatasetOptions {
  /** A bundled name, a folder, a file, an installed package, or the domain itself. */
  domain: string | Domain | BackendDomain;
  /** A checkout of τ²-bench, or its `data` folder, whose rows, policy and tasks replace the domain's own. */
  tau2Data?: string;
  /** An interpreter whose τ²-bench runs the domain. */
  tau2Python?: string;
  retrievalConfig?: string;
  retrievalConfigKwargs?: JsonObject;
  /** Whether models are to play. If not, no retrieval is built unless it is named. */
  plays?: boolean;
}

/** Reads and checks a domain with its data. One `InputError` lists every mistake. */
export async function loadDataset(options: DatasetOptions): Promise<Dataset> {
  const { domain, tau2Data, tau2Python } = options;
  if (tau2Python !== undefined) return loadInstalled({ ...options, tau2Python });
  if (options.retrievalConfig !== undefined || options.retrievalConfigKwargs) {
    const problem = "--retrieval-config and its kwargs are for τ²-bench's own environments";
    throw new InputError({ problem, fix: "Add --tau2-data DIR and --tau2-python PYTHON, or leave them out." });
  }
  const source = await withDocuments(await findDomain(domain));
  if (tau2Data !== undefined) {
    const { loadTau2Dataset } = await import("../tau2/dataset.js");
    return loadTau2Dataset(source.domain, source.name, tau2Data);
  }
  if (source.backed) {
    const { backendGround } = await import("./backend.js");
    const problems = new Problems();
    return playable(await completed(source, await backendGround(source, source.backed, problems), problems));
  }
  const isBundled = typeof domain === "string" && Object.hasOwn(BUNDLED, domain);
  return playable(await (isBundled ? cachedDataset(source, assemble) : assemble(source)));
}

export const playable = (dataset: Dataset): Dataset => ({ ...dataset, world: withAwaitedTools(dataset.world) });

export async function assemble(source: DomainSource, seedOf = loadSeed): Promise<Dataset<SqliteWorld>> {
  const { domain, name, folder, file } = source;
  if (name !== domain.name) {
    throw new InputError({
      problem: `${name} exists only on τ²-bench's data`,
      fix: `Add --tau2-data DIR, or use --domain ${domain.name}.`,
    });
  }
  const problems = new Problems();
  const inSchema = schemaProblems(domain);
  problems.add([...shapeProblems(domain), ...inSchema, ...codeProblems(domain)], file);
  const sqlite = inSchema.length > 0 ? undefined : await problems.attempt(() => seedOf(domain, folder), file);
  const world = sqlite && !problems.any ? new SqliteWorld(domain, sqlite) : undefined;
  return completed(source, { domain, world, rows: sqlite ? seedText(domain, sqlite) : [] }, problems);
}

/** A domain with its world, which is absent if it could not be made, and the text of the rows that it starts with. */
type Ground<W> = Pick<Dataset, "domain" | "cautions" | "mayVary"> & { world?: W; rows?: string[] };

async function completed<W extends World>(
  source: DomainSource,
  { rows = [], ...ground }: Ground<W>,
  problems: Problems,
): Promise<Dataset<W>> {
  const { domain, world } = ground;
  const policies = await problems.attempt(() => policiesOf(source));
  const budgets = await problems.attempt(() => budgetsOf({ ...source, domain }), source.file);
  const placed = await collectTasks([domain.tasks].flat(), source, problems);
  problems.add(await taskProblems(placed, { domain, budgets, world }));
  if (problems.any || !world || !policies || !budgets) throw await problems.toError();

  const tasks = placed.flatMap(({ task }) => flattenTask(task));
  const digest = fingerprint(
    ...rows,
    ...documentsIn(domain).map(documentText),
    policies.policy,
    policies.soloPolicy,
    canonicalJson(tasks.map(firstFormOf)),
  );
  return { ...ground, name: source.name, protocol: "tausim", world, ...policies, budgets, tasks, fingerprint: digest };
}

export function policiesOf({ domain, folder }: DomainSource): Pick<Dataset, "policy" | "soloPolicy"> {
  const textOf = (text: Text) => trimmedLines(typeof text === "string" ? text : readText(pathFrom(folder, text.file)));
  const policy = textOf(domain.policy);
  return { policy, soloPolicy: domain.soloPolicy === undefined ? policy : textOf(domain.soloPolicy) };
}

export async function budgetsOf({ domain, folder }: DomainSource): Promise<Budgets> {
  if (typeof domain.budgets === "string") return readBudgets(pathFrom(folder, domain.budgets), domain);
  return parseBudgets(domain.budgets ?? { classes: [] }, { field: "budgets" }, domain);
}

/** With a domain, the tools that the budgets name are checked too. */
export async function readBudgets(file: string, domain?: Domain): Promise<Budgets> {
  return parseBudgets(await readData(file), { file }, domain);
}

async function parseBudgets(value: unknown, place: Place, domain?: Domain): Promise<Budgets> {
  const parsed = parseForgivingly(budgetFileSchema, value, place);
  const budgets = { classes: parsed.value?.classes ?? [] };
  const problems = new Problems();
  problems.add([...parsed.problems, ...budgetProblems(budgets, domain)], place.file);
  if (problems.any) throw await problems.toError();
  return budgets;
}

/** Further tasks, from a file or a list, checked against a loaded dataset. */
export async function readTasks(source: Domain["tasks"], dataset: Dataset): Promise<Task[]> {
  const converted = await tasksInTau2Form(source, dataset);
  if (converted) return converted;
  const problems = new Problems();
  const placed = await collectTasks([source].flat(), { folder: "." }, problems);
  problems.add(await taskProblems(placed, dataset));
  if (problems.any) throw await problems.toError();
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
