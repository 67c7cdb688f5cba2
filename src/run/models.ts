import { InputError, Interruption, messageOf } from "../base/errors.js";
import type { Installed } from "../env/installed.js";
import { type Model, NotRecorded } from "../llm/model.js";
import { importUserModule } from "../load/module.js";
import { isOwnModel, type Options } from "../settings/options.js";
import { IN_CODE, MODEL_ROLES, type ModelRole, type Settings } from "../settings/schema.js";
import { trialIn } from "../sim/episode.js";
import { DONE_TOOL, MODES } from "../sim/modes.js";
import type { StopController } from "../sim/stop/controller.js";
import { rethrowFatal } from "../sim/stop/failures.js";
import type { Warn } from "./plan.js";

export type Models = Partial<Record<ModelRole, Model>>;

/** Gives a party's requests their trial's seed, and τ²-bench's wording of the tool that ends a solo episode. */
function seated(model: Model, { seedOf, done }: Installed, runSeed: number): Model {
  return {
    name: model.name,
    priced: model.priced,
    async complete(request) {
      const tools = request.tools?.map((tool) => (tool === DONE_TOOL ? done : tool));
      return model.complete({ ...request, tools, seed: await seedOf(runSeed, trialIn(request.sample)) });
    },
  };
}

/** With an installed τ²-bench, the roles that it has too make its requests. */
export async function modelsFor(
  { models: named, cache, mode, seed }: Settings,
  given: Options,
  warn: Warn,
  installed?: Installed,
): Promise<Models> {
  const models: Models = {};
  for (const role of MODEL_ROLES) {
    const [settings, own] = [named[role], given.models?.[role]];
    if (!settings || (role === "user" && !MODES[mode].hasCustomer)) continue;
    const { createModel } = await import("../llm/client.js");
    const defaults = installed?.args[role];
    const options = { cache, warn, own: isOwnModel(own) ? own : undefined, likeTau2: defaults && true };
    const model = await createModel(
      role,
      defaults ? { ...settings, args: settings.args ?? defaults } : settings,
      options,
    );
    models[role] = installed && (role === "agent" || role === "user") ? seated(model, installed, seed) : model;
  }
  return models;
}

/** Asks each role's model for what that role needs: tools for the parties that have them, and words for the rest. */
export async function preflight(models: Models, customerHasTools: boolean, signal?: AbortSignal): Promise<void> {
  const { preflightTools, preflightWords } = await import("../llm/preflight.js");
  for (const [role, model] of Object.entries(models)) {
    const check = role === "agent" || (role === "user" && customerHasTools) ? preflightTools : preflightWords;
    await check(model, signal).catch((error: unknown) => {
      // A model that is only replayed is never reached, so there is nothing to check.
      if (error instanceof NotRecorded) return;
      rethrowFatal(error);
      throw new Interruption(`The ${role} model failed the preflight: ${messageOf(error)}`);
    });
  }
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
