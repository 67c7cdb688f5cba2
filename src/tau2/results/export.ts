import { stringifyKeeping } from "../../base/as-written.js";
import { isJsonObject, type JsonObject } from "../../base/json.js";
import type { CheckKind, Task } from "../../env/task.js";
import type { World } from "../../env/world.js";
import { type CheckResult, type EpisodeRecord, failedIn } from "../../grade/verdict.js";
import { writeTau2Message } from "../messages.js";
import { originalText } from "../task-text.js";
import { KIND_OF } from "../tasks.js";
import { exportedDomainName } from "./domain-name.js";
import { terminationOf } from "./endings.js";
import { actionsFor, assertionsFor, writeTau2Task } from "./export-task.js";
import type { RecordedSeat, ResultsHeader } from "./imported.js";
import type { EpisodeNote } from "./schema.js";

export interface ExportedRun extends ResultsHeader {
  createdAt: string;
  version: string;
  /** The text that the simulated customer was really given (F10). */
  guidelines: string | null;
  tasks: readonly Task[];
  /** Tells whose each tool is. */
  world?: World;
  /** Each trial's seed, where the models were sent one. */
  seeds?: readonly number[];
  /** The policy of a task that has its own. */
  policyOf?(task: Task): string | undefined;
}

/** τ²-bench's times have no zone. Ours are in UTC. */
const zoneless = (time: string): string => time.replace(/Z$/, "");

function timeAfter(start: string, seconds: number): string {
  return zoneless(new Date(Date.parse(`${start}Z`) + seconds * 1000).toJSON() ?? start);
}

function rewardInfo(
  { status, checks, progress, failure }: EpisodeRecord,
  task: Task,
  world: World | undefined,
): JsonObject | null {
  if (status === "lost" || status === "ungraded") return null;
  const ofKind = (kind: CheckKind) => checks.filter((check) => check.kind === kind);
  const each = (kind: CheckKind, write: (met: boolean, at: number, check: CheckResult) => JsonObject) =>
    ofKind(kind).map((check, at) => write(check.passed === true, at, check));
  const [actions, assertions] = [actionsFor(task, task.requiredCalls, world), assertionsFor(task)];
  const basis = Object.entries(KIND_OF).filter(([, kind]) => !task.advisory.includes(kind));
  const failed = failedIn(checks);
  return {
    reward: Number(status === "passed"),
    db_check: each("state", (met) => ({ db_match: met, db_reward: Number(met) }))[0] ?? null,
    env_assertions: each("assertion", (met, at) => ({
      env_assertion: assertions[at] ?? null,
      met,
      reward: Number(met),
    })),
    action_checks: each("required_call", (met, at) => ({
      action: actions[at] ?? null,
      action_match: met,
      action_reward: Number(met),
    })),
    communicate_checks: each("output", (met, at, { detail }) => ({
      info: String(task.outputs[at]?.value),
      met,
      justification: detail ?? "",
    })),
    nl_assertions: ofKind("question").flatMap(({ name, judged, detail }) =>
      judged ? [{ nl_assertion: name, met: judged.answer === "yes", justification: detail ?? "" }] : [],
    ),
    reward_basis: basis.map(([type]) => type),
    reward_breakdown:
      checks.length === 0
        ? null
        : Object.fromEntries(basis.map(([type, kind]) => [type, Number(ofKind(kind).every(({ passed }) => passed))])),
    info: {
      failed_checks: failed.map(({ kind, name }) => `${kind}: ${name}`),
      progress: progress ?? null,
      failure: failure ? { ...failure } : null,
    },
  };
}

function simulationOf(record: EpisodeRecord, task: Task, run: ExportedRun): object {
  const { id, taskId, trial, stop, spent, inherited, findings, recorded } = record;
  const source = isJsonObject(recorded?.source) ? recorded.source : {};
  const start = zoneless(record.startedAt || run.createdAt);
  const end = timeAfter(start, spent.seconds);
  const confirmed = findings.filter(({ judged }) => judged).map(({ rule, message }) => ({ rule, message }));
  const note: EpisodeNote = { inherited, label: { reason: stop.reason, detail: stop.detail }, confirmed };
  return {
    id,
    task_id: taskId,
    timestamp: end,
    start_time: start,
    end_time: end,
    duration: spent.seconds,
    termination_reason: terminationOf(stop),
    agent_cost: spent.agent.cost,
    user_cost: spent.user.cost,
    trial,
    seed: run.seeds?.[trial] ?? null,
    policy: run.policyOf?.(task),
    mode: "half_duplex",
    ...source,
    reward_info: source.reward_info ?? rewardInfo(record, task, run.world),
    messages: record.messages.map(writeTau2Message),
    info: { tausim: note },
  };
}

const seatInfo = ({ implementation, model, args }: RecordedSeat): JsonObject => ({
  implementation,
  llm: model ?? null,
  llm_args: args ?? null,
});

function* listOf<T>(items: Iterable<T>, write: (item: T) => string): Iterable<string> {
  let separator = "\n";
  for (const item of items) {
    yield separator + write(item);
    separator = ",\n";
  }
}

/** A results file in τ²-bench's single layout, piece by piece. What is ours alone goes under keys named `tausim`. */
export function* writeResults(run: ExportedRun, records: Iterable<EpisodeRecord>): Iterable<string> {
  const tasks = new Map(run.tasks.map((task) => [task.id, task]));
  const protocol = run.note?.protocol;
  const info = {
    git_commit: `tausim ${run.version}`,
    num_trials: run.trials,
    max_steps: run.limits.maxSteps,
    max_errors: run.limits.maxErrors,
    user_info: { ...seatInfo(run.user), global_simulation_guidelines: run.guidelines },
    agent_info: seatInfo(run.agent),
    environment_info: {
      domain_name: exportedDomainName(run.domain, protocol, run.tasks),
      policy: run.policy,
      tool_defs: null,
    },
    seed: run.seed ?? null,
    retrieval_config: run.retrievalConfig,
    retrieval_config_kwargs: run.retrievalConfigKwargs,
    tausim: run.note,
  };
  yield `{"timestamp":${JSON.stringify(zoneless(run.createdAt))},\n"info":${JSON.stringify(info)},\n"tasks":[`;
  yield* listOf(
    run.tasks,
    (task) => (protocol === "tau2" && originalText(task)) || JSON.stringify(writeTau2Task(task, run.world)),
  );
  yield '\n],\n"simulations":[';
  yield* listOf(records, (record) => {
    const task = tasks.get(record.taskId);
    if (!task) throw new Error(`Episode ${record.id} has no task.`);
    return stringifyKeeping(simulationOf(record, task, run));
  });
  yield '\n],\n"simulation_index":null}\n';
}
