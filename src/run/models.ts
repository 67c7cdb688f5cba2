import { InputError } from "../base/errors.js";
import type { Model } from "../llm/model.js";
import { importUserModule } from "../load/module.js";
import type { Options } from "../settings/options.js";
import { isOwnModel } from "../settings/options.js";
import type { ModelRole, Settings } from "../settings/schema.js";
import { IN_CODE, MODEL_ROLES } from "../settings/schema.js";
import { MODES } from "../sim/modes.js";
import type { StopController } from "../sim/stop/controller.js";
import type { Warn } from "./plan.js";

export type Models = Partial<Record<ModelRole, Model>>;

export async function modelsFor({ models: named, cache, mode }: Settings, given: Options, warn: Warn): Promise<Models> {
  const models: Models = {};
  for (const role of MODEL_ROLES) {
    const [settings, own] = [named[role], given.models?.[role]];
    if (!settings || (role === "user" && !MODES[mode].hasCustomer)) continue;
    const { createModel } = await import("../llm/client.js");
    models[role] = createModel(role, settings, { cache, warn, own: isOwnModel(own) ? own : undefined });
  }
  return models;
}

export async function controllerFor(
  { stopController: file }: Pick<Partial<Settings>, "stopController">,
  { stop }: Models,
  given: Options = {},
): Promise<StopController | undefined> {
  if (file === undefined) return stop && (await import("../sim/stop/model-labels.js")).modelLabeller(stop);
  if (stop)
    throw new InputError({ problem: "--stop-llm and --stop-controller are both given", fix: "Leave one of them out." });
  const controller = file === IN_CODE ? given.stopController : (await importUserModule(file)).default;
  if (typeof controller === "function") return controller as StopController;
  throw new InputError({
    file,
    problem: "the stop controller is not a function",
    fix: "Make it the default export, or pass it as `stopController`.",
  });
}
