import { basename } from "node:path";
import { InputError } from "../../base/errors.js";
import { canonicalJson, fingerprint, sameJson } from "../../base/json.js";
import { callsIn } from "../../env/replay.js";
import { type CheckKind, type Task, type TaskInput, taskSchema } from "../../env/task.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import { isOwn } from "../../sim/episode.js";
import { outlineOf } from "../../store/outline.js";
import { withRunFile } from "../../store/run-file.js";
import { type FailedCheck, failedChecksOf } from "../../summary/compliance.js";
import { seatName } from "../../summary/summary.js";
import { faultsIn } from "../evidence.js";
import { GATE_SPLIT } from "../scenarios.js";
import { appendTask } from "./append-task.js";
import { brokenIn, draftFrom, faultsInLog } from "./draft.js";
import { scriptFrom } from "./script-from.js";

export interface Promotion {
  task: string;
  out: string;
  /** Kinds of check that the new task only reports. */
  advisory: CheckKind[];
  /** For an imported conversation: what a person must still do before the task can be trusted. */
  todo?: string[];
  foundBy: { driver: string; behaviour?: string; agent: string; run: string; episode: string; failed: string[] };
}

/** A task as a tree of one node, without the fields that only repeat a default. */
function standalone({ parent, ...task }: Task, { messages, inherited }: EpisodeRecord): TaskInput {
  // A branch may forbid what was asked for higher up its tree, and that is now part of the same conversation.
  const above = parent === undefined ? [] : callsIn(messages.slice(0, inherited)).map(({ call }) => call.name);
  const own = { ...task, forbiddenCalls: task.forbiddenCalls.filter(({ tool }) => !above.includes(tool)) };
  const defaults: Record<string, unknown> = taskSchema.parse({ id: task.id });
  const stated = Object.entries(own).filter(([name, value]) => !sameJson(value, defaults[name]));
  return { ...Object.fromEntries(stated), id: task.id };
}

const DERAILING: readonly CheckKind[] = ["ending", "conduct", "forbidden_call"];

/**
 * Once the agent breaks off or oversteps, the customer may never get to say the rest, and then no agent could meet
 * the checks that depend on it. The scenario guards the first fault, and only reports those.
 */
function outOfReach(failures: readonly FailedCheck[]): CheckKind[] {
  const kinds = failures.map(({ kind }) => kind);
  return kinds.some((kind) => DERAILING.includes(kind)) ? kinds.filter((kind) => !DERAILING.includes(kind)) : [];
}

/** Adds an episode's customer to a task file as a scripted scenario, with the set-up and checks of its task. */
export function promote(run: string, episode: string, { out, id }: { out: string; id?: string }): Promise<Promotion> {
  return withRunFile(run, "read", async (file) => {
    const record = file.find(episode);
    const task = file.task(record.taskId);
    const { settings } = file.header();
    const { messages, behaviour } = record;
    const failures = failedChecksOf(outlineOf(record));
    const faults = record.log ? faultsInLog(record) : faultsIn(record, failures);
    const fault = faults.find((at) => isOwn(record, at)) ?? messages.length;
    const script = scriptFrom(messages, { from: task?.history.length ?? 0, fault, original: task?.script });
    if (!task || script.lines.length === 0) {
      const problem = `the customer says nothing in episode ${record.id}, so there is no script to make`;
      throw new InputError({ file: run, problem, fix: "Choose another; `tausim report RUN --episodes` lists them." });
    }
    if (id?.trim() === "") throw new InputError({ field: "id", problem: "is empty", fix: "Fill it in." });
    const foundBy = {
      driver: seatName(settings, "user"),
      ...(behaviour && { behaviour }),
      agent: seatName(settings, "agent"),
      run: basename(run),
      episode: record.id,
      failed: record.log ? brokenIn(record) : failures.map(({ label }) => label),
    };
    const name = id ?? `${task.id}-${behaviour ?? "regression"}-${fingerprint(canonicalJson(script)).slice(0, 4)}`;
    const { todo, actions = task.actions } = record.log ? await draftFrom(file, record) : {};
    const metadata = { ...task.metadata, foundBy, ...(todo && { todo }) };
    const lead = { id: name, splits: [GATE_SPLIT], metadata, script };
    const advisory = [...new Set([...task.advisory, ...outOfReach(failures)])];
    await appendTask(out, { ...lead, ...standalone({ ...task, actions, advisory }, record), ...lead });
    return { task: name, out, advisory, foundBy, todo };
  });
}
