import { InputError } from "../../base/errors.js";
import { isJsonObject, type JsonObject } from "../../base/json.js";
import { printable } from "../../base/text.js";
import type { Dataset } from "../../env/dataset.js";
import type { Party } from "../../env/message.js";
import type { Task } from "../../env/task.js";
import { currentDataset } from "../../run/dataset.js";
import { budgetFor } from "../../sim/prepared-task.js";
import { userGuidelines } from "../../sim/prompts.js";
import type { RunHeader } from "../../store/header.js";
import { isReplayable } from "../../store/header.js";
import type { RunFile } from "../../store/run-file.js";
import { writeResults } from "../../tau2/results/export.js";
import type { RecordedSeat, ResultsHeader } from "../../tau2/results/imported.js";
import { originalOf, withTexts } from "../../tau2/task-text.js";
import type { ExportOptions } from "./options.js";

/** What stands in a required field for a limit that was not set. */
const NO_LIMIT = 1_000_000;

const MODEL_SEATS = {
  agent: { dialogue: "llm_agent", plan: "llm_agent_gt" },
  user: { dialogue: "user_simulator", plan: "user_simulator" },
};
/** τ²-bench knows a solo run by these two names alone. */
const SOLO_SEATS = { agent: "llm_agent_solo", user: "dummy_user" };

function seatOf({ settings, imported }: RunHeader, party: Party, defaults?: JsonObject): RecordedSeat {
  const { mode, models } = settings;
  const recorded = isJsonObject(imported?.info) ? imported.info[party] : undefined;
  const own =
    mode === "solo" ? SOLO_SEATS[party] : settings[party] === "llm" ? MODEL_SEATS[party][mode] : settings[party];
  return {
    implementation: typeof recorded === "string" ? recorded : own,
    model: models[party]?.model,
    args: models[party] && (models[party].args ?? defaults),
  };
}

/** The file has room for one limit of each kind, so it gets the highest of any task. */
function limitsOf({ settings, dataset }: RunHeader, tasks: readonly Task[]): ResultsHeader["limits"] {
  const budgets = tasks.map((task) => budgetFor(dataset, task, settings));
  const highest = (cap: "maxSteps" | "maxErrors") =>
    budgets.reduce((most, budget) => Math.max(most, budget[cap] ?? NO_LIMIT), 1);
  return { maxSteps: highest("maxSteps"), maxErrors: highest("maxErrors") };
}

/** The run file holds all that is required. The dataset only adds detail, so an export does not depend on finding it. */
async function datasetIfFound(file: RunFile, options: ExportOptions): Promise<Dataset | undefined> {
  try {
    return isReplayable(file.header()) ? (await currentDataset(file, options)).dataset : undefined;
  } catch (error) {
    if (!(error instanceof InputError) || options.domain || options.tau2Data || options.tau2Python) throw error;
    options.warn(`the dataset's guidelines and tool owners are left out. ${error.message}`);
    return undefined;
  }
}

export async function* tau2Export(file: RunFile, options: ExportOptions): AsyncIterable<string> {
  const header = file.header();
  const { settings, fingerprints, kind, imported } = header;
  const { mode, strict, agent, user, seed } = settings;
  const dataset = await datasetIfFound(file, options);
  // Run files of the first release lack the text of τ²-bench's tasks, which the data folder still has.
  const tasks = withTexts(file.tasks(), dataset && !imported && !settings.tasks ? dataset.tasks : []);
  const playedByModel = kind === "planned" && user === "llm";
  const mostTrials = file.one<number>("SELECT coalesce(max(trial), 0) + 1 FROM episodes") ?? 1;
  const cameFromTau2 = header.dataset.protocol === "tau2" && tasks.every(originalOf);
  const installed = kind === "planned" ? dataset?.installed : undefined;
  const trials = Array.from({ length: mostTrials }, (_, trial) => trial);
  const seeds = installed && (await Promise.all(trials.map((trial) => installed.seedOf(seed, trial))));
  await dataset?.world.sessions?.close();
  const run = {
    seeds,
    policyOf: installed?.policyOf,
    retrievalConfig: settings.retrievalConfig ?? installed?.defaultRetrieval,
    retrievalConfigKwargs: settings.retrievalConfigKwargs,
    mode,
    seed,
    tasks,
    world: dataset?.world,
    createdAt: header.createdAt,
    version: header.version,
    domain: header.dataset.name,
    policy: header.dataset.policy,
    guidelines:
      dataset && playedByModel
        ? userGuidelines(dataset, dataset.world.toolsFor("user", dataset.world.seed).length > 0)
        : null,
    agent: seatOf(header, "agent", installed?.args.agent),
    user: seatOf(header, "user", installed?.args.user),
    trials: kind === "planned" || imported ? settings.numTrials : mostTrials,
    limits: limitsOf(header, tasks),
    note: {
      mode,
      strict,
      seats: { agent, user },
      fingerprints,
      protocol: isReplayable(header) || cameFromTau2 ? header.dataset.protocol : null,
    },
  };
  for (const piece of writeResults(run, file.records())) yield printable(piece);
}
