import { join } from "node:path";
import { InputError } from "../base/errors.js";
import { fingerprint, type JsonObject } from "../base/json.js";
import { type Budgets, DEFAULT_CLASS } from "../env/budget.js";
import type { Dataset } from "../env/dataset.js";
import type { Domain } from "../env/domain.js";
import { SqliteWorld } from "../env/sqlite/world.js";
import type { Task } from "../env/task.js";
import { parseJson } from "../input/json.js";
import { readText } from "../input/text.js";
import { locateTau2Data } from "./data-folder.js";
import { openStores } from "./stores.js";
import { tasksIn } from "./task-file.js";
import { originalOf } from "./task-text.js";
import { convertTasks, type TaskContext } from "./tasks.js";

export const BUDGETS: Budgets = {
  classes: [
    { name: DEFAULT_CLASS, maxSteps: 200, maxErrors: 10, reason: "τ²-bench's own limits, so that scores compare." },
  ],
};

async function publishedTasks(folder: string, context: Omit<TaskContext, "splitsOf">) {
  const file = join(folder, "tasks.json");
  const text = readText(file);
  return tasksIn(file, await parseJson(file, text), context, text);
}

/** The tasks that a results file was run with. */
export interface EmbeddedTasks {
  file: string;
  tasks: readonly JsonObject[];
  texts?: readonly (string | undefined)[];
  /** Where the data folder has a task of the same id, use that one. */
  fresh: boolean;
}

export function withFreshTasks(tasks: readonly Task[], current: readonly Task[]): Task[] {
  const byId = new Map(current.map((task) => [task.id, task]));
  return tasks.map((task) => byId.get(task.id) ?? task);
}

async function embeddedTasks(embedded: EmbeddedTasks, folder: string, context: Omit<TaskContext, "splitsOf">) {
  const own = await convertTasks(
    embedded.tasks,
    embedded.file,
    { ...context, splitsOf: () => ["base"] },
    embedded.texts,
  );
  const tasks = embedded.fresh ? withFreshTasks(own, (await publishedTasks(folder, context)).tasks) : own;
  return { tasks, digest: fingerprint(JSON.stringify(tasks.map((task) => ({ tau2: originalOf(task) })))) };
}

/** A domain on τ²-bench's data. `dir` is a checkout or its `data/`; `name` is the domain's or one of its variants. */
export async function loadTau2Dataset(
  domain: Domain,
  name: string,
  dir: string,
  embedded?: EmbeddedTasks,
): Promise<Dataset<SqliteWorld>> {
  const mapping = domain.tau2;
  if (!mapping) {
    throw new InputError({
      problem: `the domain "${domain.name}" cannot read τ²-bench's data`,
      fix: "Leave out --tau2-data, or give the domain a `tau2` mapping.",
    });
  }
  const folders = locateTau2Data(dir, domain.name);
  const read = (file: string) => readText(join(folders.domain, file));
  const policyFor = (solo: boolean) => mapping.policy?.(read, { name, solo }) ?? read("policy.md");
  const [policy, soloPolicy] = [policyFor(false), policyFor(true)];
  const guidelines = {
    plain: readText(join(folders.simulator, "simulation_guidelines.md")),
    withTools: readText(join(folders.simulator, "simulation_guidelines_tools.md")),
  };
  const stores = await openStores(domain, mapping, folders.domain);
  const context = { domain, editsFor: stores.editsFor };
  const { tasks, digest } = embedded
    ? await embeddedTasks(embedded, folders.domain, context)
    : await publishedTasks(folders.domain, context);
  return {
    name,
    domain,
    protocol: "tau2",
    world: new SqliteWorld(domain, stores.seed),
    policy,
    soloPolicy,
    guidelines,
    editsFor: stores.editsFor,
    tasks,
    budgets: BUDGETS,
    fingerprint: fingerprint(stores.digest, policy, soloPolicy, digest),
  };
}
