import type { Dataset } from "../env/dataset.js";
import type { Task } from "../env/task.js";
import { TaskAudit } from "./audit-task.js";
import { BASELINES } from "./baselines.js";
import { CHEATS } from "./cheats/try.js";
import { brokenIn } from "./invariants.js";
import type { Fate } from "./mutants/fate.js";
import { uncapped } from "./play.js";
import { misdirectedCalls } from "./policy.js";
import { type AuditProblem, FIXES, type Flaw, flawsIfBroken } from "./problem.js";
import { unstableSolutions } from "./twice.js";

const AGENTS = [...BASELINES, ...CHEATS];
type Agent = (typeof AGENTS)[number];

export interface Audit {
  domain: string;
  tasks: number;
  passedBy: Record<Agent, string[]>;
  /** On how many tasks each agent could be tried. */
  applied: Record<Agent, number>;
  /** Tasks on which an agent passes every check that needs no judge, and the rest are open. */
  needsJudge: Record<Agent, string[]>;
  brokenReferences: string[];
  /** `tried` leaves out the equivalent and the harmless. `fewest` is the least that any one task had tried. */
  mutants: Record<Exclude<Fate, "killed"> | "tried" | "fewest", number>;
  /** The harmless mutants by the tool that they call, so that nothing is left out unseen. */
  harmlessCalls: Record<string, number>;
  problems: AuditProblem[];
}

/** Invariants scan whole tables, so each tool is tested on only so many calls beyond the solutions'. */
const PROBES_A_TOOL = 10;

/** One task without a script or scenario stops a run of the whole split with that kind of customer. */
function missingCustomers(task: Task, tasks: readonly Task[]): Flaw[] {
  if (task.singleReply) return [];
  const flaw = (detail: string): Flaw[] => [{ kind: "no-customer", detail }];
  if (!task.script && !task.scenario && !task.ticket) return flaw("It has no scenario, script or ticket.");
  if (!task.script && task.splits.includes("gate")) return flaw("It is in the gate split, but has no script.");
  return (["script", "scenario"] as const).flatMap((part) =>
    !task[part] && tasks.some((other) => other[part]) ? flaw(`It has no ${part}, though other tasks do.`) : [],
  );
}

async function seedFlaws({ world }: Dataset): Promise<Flaw[]> {
  const broken: string[] = [];
  const bugs = await flawsIfBroken("domain-bug", () => broken.push(...brokenIn(world, world.seed)));
  return [
    ...bugs,
    ...broken.map((name): Flaw => ({ kind: "invariant", detail: `"${name}" does not hold in the seed rows.` })),
  ];
}

async function problemsOf(
  dataset: Dataset,
  tasks: readonly Task[],
  audits: ReadonlyMap<string | undefined, TaskAudit>,
  unstable: readonly Flaw[],
): Promise<AuditProblem[]> {
  const all = [
    ...[...unstable, ...(await seedFlaws(dataset)), ...misdirectedCalls(dataset)].map((flaw) => ({
      task: null,
      ...flaw,
    })),
    ...tasks.flatMap((task) =>
      [...missingCustomers(task, tasks), ...(audits.get(task.id)?.flaws ?? [])].map((flaw) => ({
        task: task.id,
        ...flaw,
      })),
    ),
  ];
  // A fault in a tool is one problem, however many tasks meet it.
  const distinct = new Map<string, AuditProblem>();
  for (const { task, kind, detail } of all) {
    const key = JSON.stringify([kind === "nondeterministic" || kind === "domain-bug" || task, kind, detail]);
    if (!distinct.has(key)) distinct.set(key, { task, kind, detail, fix: FIXES[kind] });
  }
  return [...distinct.values()];
}

/** Audits some of a dataset's tasks, parents before their branches. It needs no model, and always gives the same result. */
export async function audit(dataset: Dataset, tasks: readonly Task[] = dataset.tasks): Promise<Audit> {
  const probes = new Map<string, number>();
  const probe = (tool: string) => {
    const made = probes.get(tool) ?? 0;
    probes.set(tool, made + 1);
    return made < PROBES_A_TOOL;
  };
  const unstable = await unstableSolutions(dataset, tasks);
  const byId = new Map<string | undefined, TaskAudit>();
  for (const task of tasks) {
    const own = new TaskAudit(uncapped(dataset, task), probe);
    const parents = byId.get(task.parent)?.played ?? [];
    if (task.parent === undefined || parents.length > 0) await own.run(parents);
    else own.flaws.push({ kind: "broken-reference", detail: `The solution of ${task.parent} does not finish.` });
    byId.set(task.id, own);
  }

  const audits = [...byId.values()];
  const idsWhere = (holds: (own: TaskAudit) => boolean) => audits.filter(holds).map(({ prepared }) => prepared.task.id);
  const byAgent = <T>(figure: (name: Agent) => T) =>
    Object.fromEntries(AGENTS.map((name) => [name, figure(name)])) as Record<Agent, T>;
  const endingIn = (result: string) => byAgent((name) => idsWhere(({ agents }) => agents.get(name) === result));
  const mutants = audits.flatMap((own) => own.mutants);
  const total = (wanted: Fate) => mutants.filter(({ fate }) => fate === wanted).length;
  const harmlessCalls = new Map<string, number>();
  for (const { fate, tool } of mutants) {
    if (fate === "harmless" && tool) harmlessCalls.set(tool, (harmlessCalls.get(tool) ?? 0) + 1);
  }
  return {
    domain: dataset.name,
    tasks: tasks.length,
    passedBy: endingIn("passed"),
    applied: byAgent((name) => idsWhere(({ agents }) => agents.has(name)).length),
    needsJudge: endingIn("needs-judge"),
    brokenReferences: idsWhere(({ flaws }) => flaws.some(({ kind }) => kind === "broken-reference")),
    mutants: {
      tried: audits.reduce((sum, { tried }) => sum + tried, 0),
      survived: total("survived"),
      needsJudge: total("needsJudge"),
      equivalent: total("equivalent"),
      harmless: total("harmless"),
      fewest: audits.reduce((least, { tried }) => Math.min(least, tried), audits[0]?.tried ?? 0),
    },
    harmlessCalls: Object.fromEntries(harmlessCalls),
    problems: await problemsOf(dataset, tasks, byId, unstable),
  };
}
