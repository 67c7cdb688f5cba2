import { InputError } from "../base/errors.js";
import { canonicalJson } from "../base/json.js";
import { type CacheOptions, withCache } from "./cache.js";
import { LiveModel } from "./live-model.js";
import type { OwnModel } from "./model.js";
import { type Model, ModelError } from "./model.js";
import { completed } from "./own-model.js";
import { type ModelSettings, redactSecrets } from "./settings.js";
import { resolveTarget, type Target } from "./target.js";
import { tau2Api } from "./tau2-api.js";

export interface ModelOptions {
  cache?: CacheOptions;
  /** The client that a program passed, where the settings say that it did. */
  own?: OwnModel;
  /** Its requests are to be those of τ²-bench. */
  likeTau2?: boolean;
  /** Told once about each thing that does not stop the run, such as an argument that was dropped. */
  warn?(message: string): void;
}

/** Leaves out the address and the key, so that a recording can be replayed anywhere. */
function identityOf({ args }: Target, settings: ModelSettings, likeTau2?: boolean): string {
  const { model, api = "chat", strictTools = false, echoReasoning = true } = settings;
  return canonicalJson({ model, api, strictTools, echoReasoning, likeTau2, args: redactSecrets(args) });
}

/**
 * The model for one role: agent, user, judge, stop or reviewer. Sends nothing until it is asked to complete.
 * Throws an `InputError` when the settings cannot work.
 */
export function createModel(role: string, settings: ModelSettings, options: ModelOptions = {}): Model {
  const { cache, own, likeTau2, warn = () => {} } = options;
  if (own) return cache ? withCache(completed(own), role, canonicalJson(settings), cache) : completed(own);
  if (settings.inCode) {
    const problem = `the ${role} model ${settings.model} was passed by a program`;
    throw new InputError({ problem, fix: `Pass it again as \`models.${role}\`.` });
  }
  const target = resolveTarget(role, settings);
  const missingKey = target.missingKey && new InputError(target.missingKey);
  if (missingKey && !cache) throw missingKey;
  if (target.official && target.provider?.name === "openai" && !settings.baseUrl && process.env.OPENAI_BASE_URL) {
    warn(
      `OPENAI_BASE_URL is not read: the ${role} model is at ${target.baseUrl}. Change that with --${role}-base-url.`,
    );
  }
  const live = likeTau2
    ? new LiveModel(target, { ...settings, echoReasoning: settings.echoReasoning ?? false }, warn, tau2Api)
    : new LiveModel(target, settings, warn);
  if (!cache) return live;
  // A replay needs no key, so with a cache the lack of one matters only at the first miss.
  const complete: Model["complete"] = (request) =>
    missingKey ? Promise.reject(new ModelError("setup", missingKey.message)) : live.complete(request);
  return withCache(
    { name: live.name, priced: live.priced, complete },
    role,
    identityOf(target, settings, likeTau2),
    cache,
  );
}
