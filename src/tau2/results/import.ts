import type { z } from "zod";
import { parseKeeping, writtenField } from "../../base/as-written.js";
import { InputError } from "../../base/errors.js";
import { isJsonObject, type JsonObject } from "../../base/json.js";
import type { Message } from "../../env/message.js";
import { SEED_STATE } from "../../env/sqlite/world.js";
import type { KnownAnswer } from "../../grade/judging.js";
import { withinDepth } from "../../input/nesting.js";
import { parseWith } from "../../input/parse.js";
import { listIn, objectIn } from "../../llm/lenient.js";
import { redactSecrets } from "../../llm/settings.js";
import type { ModeName } from "../../sim/modes.js";
import { MODES } from "../../sim/modes.js";
import { readTau2Messages } from "../messages.js";
import { completeList } from "./bare-list.js";
import { importedDomainName } from "./domain-name.js";
import { stopFor } from "./endings.js";
import { type FoundSimulation, openResults, type Tau2File } from "./file.js";
import { importTau1 } from "./import-tau1.js";
import {
  episodeNamer,
  type ImportedEpisode,
  type ImportedResults,
  isPass,
  type RecordedSeat,
  spentIn,
} from "./imported.js";
import { headerSchema, ownTasksSchema, simulationSchema, taskOutlinesSchema } from "./schema.js";

type Info = z.output<typeof headerSchema>["info"];
type Simulation = z.output<typeof simulationSchema>;
type TaskOutline = z.output<typeof taskOutlinesSchema>[number];

/** What an export gives back as it was. The rest is rebuilt, or may hold a traceback with a key in it. */
const KEPT_FIELDS = [
  "id",
  "timestamp",
  "end_time",
  "termination_reason",
  "seed",
  "review",
  "user_only_review",
  "auth_classification",
];

function seatOf({ implementation, llm, llm_args }: Info["agent_info"]): RecordedSeat {
  return { implementation, ...(llm && { model: llm }), ...(llm_args && { args: redactSecrets(llm_args) }) };
}

function modeOf({ agent_info, user_info, tausim }: Info): ModeName {
  if (tausim) return tausim.mode;
  if (agent_info.implementation === "llm_agent_solo" && user_info.implementation === "dummy_user") return "solo";
  return agent_info.implementation === "llm_agent_gt" ? "plan" : "dialogue";
}

/** A judge may reword a statement as it answers. Position stands in for wording only when no verdict is missing (F6). */
function answersIn({ reward_info }: Simulation, task: TaskOutline): Map<string, KnownAnswer> {
  const statements = task.evaluation_criteria?.nl_assertions ?? [];
  const verdicts = reward_info?.nl_assertions ?? [];
  const answers = new Map<string, KnownAnswer>();
  for (const [at, statement] of statements.entries()) {
    const inPlace = verdicts.length === statements.length ? verdicts[at] : undefined;
    const verdict =
      verdicts.find(({ nl_assertion }) => nl_assertion === statement) ??
      (inPlace && !statements.includes(inPlace.nl_assertion) ? inPlace : undefined);
    if (!verdict) continue;
    answers.set(statement, { answer: verdict.met ? "yes" : "no", by: "recording", reasoning: verdict.justification });
  }
  return answers;
}

/** Gives calls the text of their arguments, where parsing has lost something of it. */
function keepNumbers(messages: readonly Message[], text: FoundSimulation["text"]): void {
  const calls = messages.flatMap((message) => (message.role === "tool" ? [] : (message.toolCalls ?? [])));
  if (!calls.some((call) => /[:,[]-?\d/.test(JSON.stringify(call.arguments)))) return;
  const kept = listIn(objectIn(parseKeeping(text())).messages)
    .map(objectIn)
    .flatMap(({ role, tool_calls }) => (role === "assistant" || role === "user" ? listIn(tool_calls) : []));
  for (const [at, call] of calls.entries()) Object.assign(call, writtenField(objectIn(kept[at]).arguments));
}

function simulationReader(
  tasks: readonly TaskOutline[],
  mode: ModeName,
  exact: boolean,
): (found: FoundSimulation) => ImportedEpisode {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const name = episodeNamer();
  return ({ read, text, place }) => {
    const raw = read();
    const simulation = parseWith(simulationSchema, raw, place);
    const { id, task_id: taskId, trial, duration, agent_cost, user_cost, reward_info, ticks, info } = simulation;
    const at = (field: string) => ({ file: place.file, field: `${place.field}.${field}` });
    const task = byId.get(taskId);
    if (!task) {
      const problem = `there is no task "${taskId}" among the file's tasks`;
      throw new InputError({ ...at("task_id"), problem, fix: "Add the task, or remove the simulation." });
    }
    if (ticks?.length) {
      throw new InputError({
        ...at("ticks"),
        problem: "this is a voice run",
        fix: "Only text runs can be graded here.",
      });
    }
    const stop = stopFor(simulation.termination_reason);
    const messages = withinDepth(readTau2Messages(simulation.messages ?? [], at("messages")), place.file);
    if (exact) keepNumbers(messages, text);
    const given =
      info?.tausim?.inherited ?? (task.initial_state?.message_history?.length || Number(MODES[mode].hasCustomer));
    const inherited = Math.min(given, messages.length);
    const spent = spentIn(messages.slice(inherited), duration, { agent: agent_cost ?? null, user: user_cost ?? null });
    // A solo agent's first message is not a step.
    if (!MODES[mode].hasCustomer && inherited === 0 && spent.steps > 0) spent.steps--;
    const fields = objectIn(raw);
    const kept = Object.entries(fields).filter(([key, value]) => value !== null && KEPT_FIELDS.includes(key));
    return {
      episode: { ...name(taskId, trial ?? 0, id), taskId, messages, inherited, state: SEED_STATE, spent, stop },
      startedAt: simulation.start_time,
      recorded: {
        passed: reward_info ? isPass(reward_info.reward) : null,
        source: withinDepth(Object.fromEntries(kept), place.file),
      },
      reward: reward_info?.reward,
      rewardInfo: isJsonObject(fields.reward_info) ? withinDepth(fields.reward_info, place.file) : undefined,
      rulings: { answers: answersIn(simulation, task), confirmed: info?.tausim?.confirmed },
      label: info?.tausim?.label,
    };
  };
}

function sourceOf(
  { tausim }: Info,
  tasks: JsonObject[],
  texts: (string | undefined)[],
  file: string,
): ImportedResults["source"] {
  if (!tausim || tausim.protocol === "tau2") return { tau2Tasks: tasks, texts };
  const own = parseWith(ownTasksSchema, tasks, { file, field: "tasks" }).map((task) => task.tausim);
  return { tasks: own, replayable: tausim.protocol !== null };
}

function importTau2(opened: Tau2File, exact: boolean): ImportedResults {
  const { file } = opened;
  const { info, tasks } = withinDepth(parseWith(headerSchema, opened.content, { file }), file);
  const mode = modeOf(info);
  const outlines = parseWith(taskOutlinesSchema, tasks, { file, field: "tasks" });
  const { simulations } = opened;
  if (simulations.length === 0) {
    const fix = "If the run keeps them in a simulations/ folder, copy that too.";
    throw new InputError({ file, problem: "it holds no simulations", fix });
  }
  return {
    file,
    domain: importedDomainName(info.environment_info.domain_name),
    mode,
    note: info.tausim,
    agent: seatOf(info.agent_info),
    user: seatOf(info.user_info),
    trials: info.num_trials,
    seed: info.seed ?? undefined,
    limits: { maxSteps: info.max_steps, maxErrors: info.max_errors },
    policy: info.environment_info.policy,
    retrievalConfig: info.retrieval_config,
    retrievalConfigKwargs: info.retrieval_config_kwargs && redactSecrets(info.retrieval_config_kwargs),
    source: sourceOf(info, tasks, opened.taskTexts, file),
    count: simulations.length,
    episodes: {
      *[Symbol.iterator]() {
        const toEpisode = simulationReader(outlines, mode, exact);
        for (const simulation of simulations) yield toEpisode(simulation);
      },
    },
  };
}

/**
 * Opens results of τ²-bench, in either layout, or of the original τ-bench. Nothing is graded yet. `domain` is for a
 * bare list of simulations, which names none. With `exact`, arguments keep their numbers as written.
 */
export function importResults(path: string, domain?: string, exact = false): ImportedResults {
  const opened = openResults(path);
  if (opened.kind === "tau1") return importTau1(opened.file, opened.entries);
  if (opened.kind === "tau2") return importTau2(opened, exact);
  const list = completeList(opened, domain);
  return {
    ...importTau2(list.blank, exact),
    source: { tasks: list.blanks, replayable: false },
    onTasks: (tasks) => importTau2(list.on(tasks), exact),
  };
}
