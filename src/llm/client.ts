import { InputError } from "../base/errors.js";
import { canonicalJson } from "../base/json.js";
import type { Api } from "./api.js";
import { type CacheOptions, type Identities, withCache } from "./cache.js";
import { chatApi } from "./chat-api.js";
import { connect } from "./connection.js";
import { LiveModel } from "./live-model.js";
import { messagesApi } from "./messages-api.js";
import type { OwnModel } from "./model.js";
import { type Model, ModelError } from "./model.js";
import { completed } from "./own-model.js";
import { listPrice } from "./prices.js";
import { responsesApi } from "./responses-api.js";
import { type ApiName, type ModelSettings, redactSecrets } from "./settings.js";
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

const APIS: Record<ApiName, Api> = { chat: chatApi, responses: responsesApi, messages: messagesApi };

/** Leaves out the address and the key, so that a recording can be replayed anywhere. */
function identitiesOf({ args, api, official }: Target, settings: ModelSettings, likeTau2?: boolean): Identities {
  const { model, strictTools = false, echoReasoning = true } = settings;
  const over = (api: ApiName) =>
    canonicalJson({ model, api, strictTools, echoReasoning, likeTau2, args: redactSecrets(args) });
  // The first release reached Anthropic by chat, and the same command must still replay what it recorded.
  return api === "messages" && official ? [over(api), over("chat")] : [over(api)];
}

function warnOfUnreadAddress({ role, provider, official, baseUrl }: Target, warn: (message: string) => void): void {
  const variable = `${provider?.name.toUpperCase()}_BASE_URL`;
  if (official && process.env[variable]) {
    warn(`${variable} is not read: the ${role} model is at ${baseUrl}. Change that with --${role}-base-url.`);
  }
}

/**
 * The model for one role: agent, user, judge, stop or reviewer. Sends nothing until it is asked to complete.
 * Throws an `InputError` when the settings cannot work.
 */
export async function createModel(role: string, settings: ModelSettings, options: ModelOptions = {}): Promise<Model> {
  const { cache, own, likeTau2, warn = () => {} } = options;
  if (own) return cache ? withCache(completed(own), role, [canonicalJson(settings)], cache) : completed(own);
  if (settings.inCode) {
    const problem = `the ${role} model ${settings.model} was passed by a program`;
    throw new InputError({ problem, fix: `Pass it again as \`models.${role}\`.` });
  }
  const target = resolveTarget(role, settings);
  const missingKey = target.missingKey && new InputError(target.missingKey);
  if (missingKey && !cache) throw missingKey;
  if (!settings.baseUrl) warnOfUnreadAddress(target, warn);
  const api = likeTau2 && target.api === "chat" ? tau2Api : APIS[target.api];
  const service = {
    api,
    connection: await connect(target, api),
    listPrice: settings.price ? undefined : await listPrice(target),
  };
  // The Messages API refuses a call whose thinking does not come back with it.
  const echoReasoning = settings.echoReasoning ?? (!likeTau2 || target.api === "messages");
  const live = new LiveModel(target, { ...settings, echoReasoning }, warn, service);
  if (!cache) return live;
  // A replay needs no key, so with a cache the lack of one matters only at the first miss.
  const complete: Model["complete"] = (request) =>
    missingKey ? Promise.reject(new ModelError("setup", missingKey.message)) : live.complete(request);
  return withCache(
    { name: live.name, priced: live.priced, complete },
    role,
    identitiesOf(target, settings, likeTau2),
    cache,
  );
}
