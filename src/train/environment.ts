import { randomInt } from "node:crypto";
import { z } from "zod";
import { InputError } from "../base/errors.js";
import { seededRandom } from "../base/random.js";
import { plural } from "../base/text.js";
import type { Dataset } from "../env/dataset.js";
import type { Party } from "../env/message.js";
import type { Participant } from "../env/participant.js";
import type { Task } from "../env/task.js";
import { parseWith } from "../input/parse.js";
import { datasetFor } from "../run/dataset.js";
import type { RunControls, Warn } from "../run/plan.js";
import { warnerOf } from "../run/plan.js";
import type { PreparedRun } from "../run/prepare.js";
import { inThisProcess } from "../run/prepare.js";
import type { Options, RunOptions } from "../settings/options.js";
import { settingsFrom, withGuardSettled } from "../settings/resolve.js";
import type { Settings } from "../settings/schema.js";
import { MODES } from "../sim/modes.js";
import { Collection, type Destination } from "./collection.js";
import { FreshBlocks } from "./fresh-blocks.js";
import { BLOCK_SIZE } from "./fresh-tasks.js";
import { type EnvironmentContext, type EnvironmentEpisode, ServedEpisode } from "./served-episode.js";
import { CHOICES, REWARDS, type TaskChoice, taskChoiceSchema } from "./shapes.js";
import { withSharedCalls } from "./shared-calls.js";

const RUN_ONLY = ["numTrials", "maxConcurrency", "maxRunCost"] as const;

/** The options of `run`, for the tasks and for the seat that the caller leaves to others. */
export interface EnvironmentOptions extends Omit<RunOptions, (typeof RUN_ONLY)[number]> {
  /** The caller's seat. The default is the agent's. */
  seat?: Party;
  /** With `progress`, an episode that does not pass is rewarded for how near it came. The default is the verdict. */
  reward?: "verdict" | "progress";
  /** The run file for finished episodes, or false for none. The default is a new one under results/. */
  saveTo?: string | false;
}

export interface Environment {
  readonly domain: string;
  readonly taskCount: number;
  /** The run file's path, once an episode has finished. */
  readonly run: string | undefined;
  /** Starts an episode. Any number can be live at once. */
  reset(choice?: TaskChoice): Promise<EnvironmentEpisode>;
  /** Abandons the live episodes, and closes the run file. */
  close(): Promise<void>;
}

/** An environment as the server sees it. */
export interface ServedEnvironment extends Environment {
  reset(choice?: TaskChoice): Promise<ServedEpisode>;
}

/** Holds the caller's seat in the settings. The conversation is given that seat empty. */
const CALLER: Participant = {
  respond() {
    throw new Error("The caller's replies come through step().");
  },
};

/** A branch begins where a whole episode of its parent ended, which a reset cannot give. */
const isServed = ({ parent, scenario, singleReply }: Task, seat: Party): boolean =>
  parent === undefined && (seat === "agent" || Boolean(scenario && !singleReply));

/** Whether a generated task has what the customer's side needs. The dataset's own were checked at the start. */
function hasCustomerSide(task: Task, { mode, user }: Settings): boolean {
  if (!MODES[mode].hasCustomer) return Boolean(task.ticket);
  return Boolean(user === "script" ? task.script : user !== "llm" || task.scenario);
}

function playable(dataset: Dataset, seat: Party, warn: Warn): Dataset {
  const tasks = dataset.tasks.filter((task) => isServed(task, seat));
  const why = `branches of a tree${seat === "user" ? ", single replies and tasks without a scenario" : ""} are not served`;
  if (tasks.length === 0)
    throw new InputError({ problem: `no task of ${dataset.name} is left, as ${why}`, fix: "Choose other tasks." });
  const left = dataset.tasks.length - tasks.length;
  if (left > 0) warn(`${plural(left, "task")} of ${dataset.name} left out: ${why}.`);
  return { ...dataset, tasks };
}

async function prepareAround(seat: Party, options: Options, controls: RunControls): Promise<PreparedRun> {
  const refuse = (field: string, problem: string, fix = "Leave it out.") => new InputError({ field, problem, fix });
  const forRuns = RUN_ONLY.find((name) => options[name] !== undefined);
  if (forRuns) throw refuse(forRuns, "belongs to a run, and does nothing in an environment");
  const tunesAgent = options.agentMemory || options.agentMcp || options.agentTimeout || options.agentPrice;
  if (options[seat] !== undefined || options.models?.[seat] || (seat === "agent" && tunesAgent))
    throw refuse(seat, `the caller plays the ${seat}, so nobody else can`, "Leave it out, or take the other seat.");
  const asked = { ...options, [seat]: CALLER };
  const settings = await settingsFrom(asked);
  if (MODES[settings.mode].showsSolution) throw refuse("mode", "plan mode shows the solution", "Use dialogue or solo.");
  if (!MODES[settings.mode].hasCustomer && seat === "user") throw refuse("seat", "solo mode has no user");
  const dataset = playable(withSharedCalls(await datasetFor(settings, asked)), seat, warnerOf(controls));
  return inThisProcess(withGuardSettled(settings, dataset), dataset, asked, controls);
}

function checkedChoice(given: TaskChoice): TaskChoice {
  const choice = parseWith(taskChoiceSchema, given, {});
  const { fresh, difficulty, taskId, seed = 0 } = choice;
  if (CHOICES.filter((name) => choice[name] !== undefined).length > 1)
    throw new InputError({ problem: "taskIndex, taskId and seed each choose a task", fix: "Give only one of them." });
  if (!fresh && difficulty !== undefined) {
    const fix = "Add `fresh`, or serve one level of the dataset with --task-split-name level-N.";
    throw new InputError({ field: "difficulty", problem: "only fresh tasks are chosen by level", fix });
  }
  if (fresh && (taskId !== undefined || seed < 0))
    throw new InputError({ problem: "a fresh task is chosen by its position", fix: "Give a seed of 0 or more." });
  return choice;
}

function chooseTask(tasks: readonly Task[], { taskIndex, taskId, seed }: TaskChoice): { task: Task; index: number } {
  const drawn = seed === undefined ? randomInt(tasks.length) : seededRandom(seed).int(0, tasks.length - 1);
  const index = taskId === undefined ? (taskIndex ?? drawn) : tasks.findIndex(({ id }) => id === taskId);
  const task = tasks[index];
  if (task) return { task, index };
  // No id is suggested, as ids can give their tasks away.
  throw new InputError({
    field: taskId === undefined ? "taskIndex" : "taskId",
    problem: "no such task is served",
    fix: `Give a taskIndex from 0 to ${tasks.length - 1}, or the id of a task in the served split.`,
  });
}

/** `createEnvironment`, for a caller that decides where several environments save. */
export async function openEnvironment(
  { seat: wanted = "agent", reward: rewarded, ...options }: Options & Pick<EnvironmentOptions, "seat" | "reward">,
  destination: Destination | undefined,
  controls: RunControls,
): Promise<ServedEnvironment> {
  const seat = parseWith(z.enum(["agent", "user"]), wanted, { field: "seat" });
  const reward = parseWith(z.enum(REWARDS).default("verdict"), rewarded, { field: "reward" });
  const run = await prepareAround(seat, options, controls);
  const { name, tasks } = run.dataset;
  const attempts = new Map<string, number>();
  const context: EnvironmentContext = {
    run,
    seat,
    reward,
    collection: destination && new Collection(run, destination),
    live: new Set(),
    nextAttempt(taskId) {
      const attempt = attempts.get(taskId) ?? 0;
      attempts.set(taskId, attempt + 1);
      return attempt;
    },
  };
  const canPlay = (task: Task) => isServed(task, seat) && hasCustomerSide(task, run.settings);
  const fresh = new FreshBlocks(context, options, destination, canPlay);
  let nextFresh = randomInt(2 ** 24) * BLOCK_SIZE;
  let closed = false;
  return {
    domain: name,
    taskCount: tasks.length,
    get run() {
      return context.collection?.path;
    },
    async reset(given = {}) {
      if (closed) throw new InputError({ problem: "the environment is closed", fix: "Create another." });
      const choice = checkedChoice(given);
      if (choice.fresh) return fresh.reset(choice.taskIndex ?? choice.seed ?? nextFresh++, choice.difficulty);
      const { task, index } = chooseTask(tasks, choice);
      return ServedEpisode.open(context, run.prepared(task), index);
    },
    async close() {
      if (closed) return;
      closed = true;
      await Promise.all([fresh.close(), ...[...context.live].map((episode) => episode.close())]).finally(() => {
        context.collection?.close();
        return run.dataset.world.sessions?.close();
      });
    },
  };
}
