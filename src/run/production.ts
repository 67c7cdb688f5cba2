import { InputError } from "../base/errors.js";
import { oncePer } from "../base/once.js";
import type { Dataset } from "../env/dataset.js";
import type { Party } from "../env/message.js";
import type { Task } from "../env/task.js";
import type { Model } from "../llm/model.js";
import { loadDataset, readTasks } from "../load/dataset.js";
import { importUserModule } from "../load/module.js";
import type { Seats } from "../sim/converse.js";
import { type Stage, stageFor } from "../sim/stage.js";
import type { StopController } from "../sim/stop/controller.js";
import { refuseConflicts, refuseIdleCaps, unusedBudgets } from "./conflicts.js";
import type { CustomParts } from "./options.js";
import { localPlayer, type Player } from "./play.js";
import { seatFor } from "./seats.js";
import { selectTasks } from "./select.js";
import { IN_CODE, MODEL_ROLES, type ModelRole, type RunSettings } from "./settings.js";

export type Models = Partial<Record<ModelRole, Model>>;
export type Warn = (message: string) => void;

/** What is to be played, and by whom. It is all that the scheduler knows. */
export interface Plan {
  settings: RunSettings;
  /** Holds only the run's tasks. */
  dataset: Dataset;
  stage(task: Task): Stage;
  player: Player;
}

/** Settings brought to life: everything needed to play and grade any episode of a run in this process. */
export interface Production extends Plan {
  models: Models;
  controller?: StopController;
  seats(stage: Stage): Seats;
}

/** The dataset that the settings name, with their selection of tasks, or else with `tasks`. */
export async function datasetFor(
  settings: RunSettings,
  custom: CustomParts,
  tasks?: readonly Task[],
): Promise<Dataset> {
  if (settings.domain === IN_CODE && !custom.domain) {
    throw new InputError({
      problem: "this run's domain was passed by a program",
      fix: "Pass it as `domain` to resume().",
    });
  }
  const dataset = await loadDataset({ domain: custom.domain ?? settings.domain, tau2Data: settings.tau2Data });
  if (tasks) return { ...dataset, tasks };
  const source = custom.tasks ?? settings.tasks;
  const all = source ? await readTasks(source, dataset) : dataset.tasks;
  return { ...dataset, tasks: selectTasks(all, settings) };
}

export async function modelsFor(
  { models: named, cache, mode }: Pick<RunSettings, "models" | "cache" | "mode">,
  warn: Warn,
): Promise<Models> {
  const models: Models = {};
  for (const role of MODEL_ROLES) {
    const settings = named[role];
    if (!settings || (role === "user" && mode === "solo")) continue;
    const { createModel } = await import("../llm/client.js");
    models[role] = createModel(role, settings, { cache, warn });
  }
  return models;
}

export async function controllerFor(
  { stopController: file }: Pick<RunSettings, "stopController">,
  { stop }: Models,
  custom: CustomParts = {},
): Promise<StopController | undefined> {
  if (file === undefined) return stop && (await import("../sim/stop/model-labels.js")).modelLabeller(stop);
  if (stop)
    throw new InputError({ problem: "--stop-llm and --stop-controller are both given", fix: "Leave one of them out." });
  const controller = file === IN_CODE ? custom.stopController : (await importUserModule(file)).default;
  if (typeof controller === "function") return controller as StopController;
  throw new InputError({
    file,
    problem: "the stop controller is not a function",
    fix: "Make it the default export, or pass it as `stopController`.",
  });
}

export async function produce(
  settings: RunSettings,
  dataset: Dataset,
  custom: CustomParts,
  warn: Warn,
): Promise<Production> {
  refuseConflicts(settings);
  const models = await modelsFor(settings, warn);
  const stage = oncePer((task: Task) => stageFor(dataset, task, settings));
  const stages = dataset.tasks.map(stage);
  refuseIdleCaps(settings, stages, models);
  const unused = unusedBudgets(settings, stages);
  if (unused) warn(unused);
  const seat = (party: Party) =>
    seatFor({ party, settings, dataset, model: models[party], custom: custom[party], warn });
  const [user, agent] = [await seat("user"), await seat("agent")];
  const seats = oncePer((forStage: Stage): Seats => ({ agent: agent(forStage), user: user(forStage) }));
  const parts = { settings, dataset, models, stage, seats, controller: await controllerFor(settings, models, custom) };
  return { ...parts, player: localPlayer(parts) };
}
