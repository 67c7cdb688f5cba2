import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { z } from "zod";
import { definedFields } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import { SETTING_INFO, unwrapped } from "../base/setting.js";
import type { Dataset } from "../env/dataset.js";
import { type Place, parseWith } from "../input/parse.js";
import { readText, trimmedLines } from "../input/text.js";
import type { ModelSettings } from "../llm/settings.js";
import { asBegun, settled, unsettled } from "../llm/settle.js";
import { BUNDLED, domainOf } from "../load/bundled.js";
import { readBudgets } from "../load/dataset.js";
import { checksSchema } from "../load/domain-shape.js";
import { MODES, type ModeName } from "../sim/modes.js";
import { rulesFor } from "../sim/rules.js";
import { agentSettings, kindOfAgent } from "./agent-address.js";
import { isOwnModel, type Options } from "./options.js";
import { IN_CODE, type Settings, settingsSchema } from "./schema.js";

/** Names for a model in the agent's seat, τ²-bench's among them, and the mode that each implies. */
const MODEL_AGENTS = new Map<string, ModeName | undefined>([
  ["llm", undefined],
  ["llm_agent", undefined],
  ["solo", "solo"],
  ["llm_agent_solo", "solo"],
  ["plan", "plan"],
  ["llm_agent_gt", "plan"],
]);
const USER_ALIASES = new Map([
  ["user_simulator", "llm"],
  ["dummy_user", "none"],
]);

export const isModelAgent = (agent: unknown): boolean => MODEL_AGENTS.has(String(agent));
export const isModelUser = (user: unknown): boolean => (USER_ALIASES.get(String(user)) ?? user) === "llm";

const promptFrom = (given: Options["agentPrompt"]) =>
  typeof given === "string" ? { text: trimmedLines(readText(given)) } : given;

const nameOf = (part: string | object | undefined): string | undefined =>
  part === undefined || typeof part === "string" ? part : IN_CODE;

function defaultUser(agent: string, mode: ModeName | undefined, hasModel: boolean): string {
  if (mode && !MODES[mode]?.hasCustomer) return "none";
  if (hasModel) return "llm";
  if (agent === "oracle") return "oracle";
  if (agent === "idle" || agent === "transfer") return "brief";
  // Whether a model's user may be left unnamed depends on the tasks, so that is checked once they are loaded.
  return agent === "llm" ? "none" : "script";
}

/** Settles the aliases and defaults of the seats, and the mode that they imply. */
function seating(options: Options, stored: Partial<Settings>, models: Options["models"] = {}) {
  const named = nameOf(options.agent) ?? (stored.agent ? undefined : models.agent ? "llm" : "reference");
  const seated =
    named === undefined
      ? {}
      : { agentFolder: undefined, ...agentSettings(MODEL_AGENTS.has(named) ? "llm" : named, options.agentFolder) };
  const { agent = "" } = { ...stored, ...seated };
  const user = nameOf(options.user);
  const asked = options.mode ?? stored.mode;
  const implied = MODEL_AGENTS.get(named ?? "") ?? (user === "dummy_user" ? "solo" : undefined);
  if (implied && asked && implied !== asked) {
    throw new InputError({
      field: "mode",
      problem: `the seats named imply ${implied} mode`,
      fix: "Leave the mode out.",
    });
  }
  const mode = implied ?? asked;
  return {
    ...seated,
    mode,
    user: USER_ALIASES.get(user ?? "") ?? user ?? stored.user ?? defaultUser(agent, mode, Boolean(models.user)),
  };
}

function mergedModels(given: Options["models"] = {}, stored: Settings["models"] = {}): Options["models"] {
  const changed = Object.entries(definedFields(given)).map(([role, model]) => {
    if (isOwnModel(model)) return [role, { model: model.name, inCode: true }];
    if (typeof model !== "object") return [role, model];
    const earlier: ModelSettings | undefined = Reflect.get(stored, role);
    const isAnother = earlier && (model.model ?? earlier.model) !== earlier.model;
    return [
      role,
      { ...(!earlier?.inCode && (isAnother ? unsettled(role, earlier) : earlier)), ...definedFields(model) },
    ];
  });
  return { ...stored, ...Object.fromEntries(changed) };
}

/** `--replay-only` and `--no-replay-only` by themselves apply to the cache that the run has. */
function mergedCache(given: Options["cache"], stored: Settings["cache"]): Options["cache"] {
  if (given?.replayOnly === undefined || given.dir !== undefined) return given;
  if (given.replayOnly && !stored)
    throw new InputError({ problem: "--replay-only has nothing to replay", fix: "Add --cache DIR." });
  return stored && { ...stored, replayOnly: given.replayOnly };
}

function withModelsSettled(settings: Settings, stored: Settings["models"] = {}): Settings {
  const models = Object.entries(settings.models).map(([role, model]) => {
    const earlier: ModelSettings | undefined = Reflect.get(stored, role);
    if (!model || (earlier?.model === model.model && !earlier.inCode)) return [role, model && asBegun(model)];
    const now = settled(role, model);
    // τ²-bench's requests are Chat Completions for every provider.
    return [role, settings.tau2Python && !model.api && now.api ? { ...now, api: "chat" } : now];
  });
  return { ...settings, models: Object.fromEntries(models) };
}

function withWholePaths<Fields extends object>(shape: Record<string, z.ZodType>, fields: Fields): Fields {
  const entries = Object.entries(fields).map(([name, value]) => {
    const schema = shape[name];
    if (!schema || value === undefined) return [name, value];
    const { isPath } = SETTING_INFO.get(schema) ?? {};
    const inner = unwrapped(schema);
    if (inner instanceof z.ZodObject) return [name, withWholePaths(inner.shape, value)];
    return [name, isPath && value !== IN_CODE ? resolve(value) : value];
  });
  return Object.fromEntries(entries);
}

/** Checks settings whose seats are settled, fills in their defaults and makes their paths whole. */
export function parseSettings(value: unknown, place: Place = {}): Settings {
  const { dataset, ...settings } = withWholePaths(settingsSchema.shape, parseWith(settingsSchema, value, place));
  const domain = domainOf(settings.domain, dataset);
  const { tau2Python } = settings;
  // Its domains are names, and a bare `python3` is looked up on the PATH.
  if (tau2Python) return { ...settings, tau2Python: tau2Python.includes("/") ? resolve(tau2Python) : tau2Python };
  const isPath = !Object.hasOwn(BUNDLED, domain) && domain !== IN_CODE && existsSync(domain);
  return { ...settings, domain: isPath ? resolve(domain) : domain };
}

/** For a customer who is newly seated. The default depends on the data, and is stored so that a resumed run keeps it. */
export function withGuardSettled(settings: Settings, { protocol }: Pick<Dataset, "protocol">): Settings {
  if (settings.user !== "llm") return settings;
  return { ...settings, userGuard: settings.userGuard ?? rulesFor(protocol, settings.strict).guardsUser };
}

/** `--agent-price` is a flag of the agent's model, and an agent of the user's own has none. */
function withAgentPrice(options: Options, stored: Partial<Settings>): Options {
  const { agent: model, ...models } = options.models ?? {};
  const { price, ...others } = definedFields(model);
  const isOwn = kindOfAgent(nameOf(options.agent) ?? stored.agent ?? "");
  return isOwn && price && Object.keys(others).length === 0 ? { ...options, models, agentPrice: price } : options;
}

/** The one way in which options become settings: by themselves for a new run, or laid over those of an earlier one. */
export async function settingsFrom(options: Options, stored: Partial<Settings> = {}): Promise<Settings> {
  const { saveTo: _, checks, ...given } = withAgentPrice(options, stored);
  parseWith(checksSchema.optional(), checks, { field: "checks" });
  const models = mergedModels(given.models, stored.models);
  const budgets = typeof given.budgets === "string" ? await readBudgets(given.budgets) : given.budgets;
  // A limit outranks every budget file, so an old one would undo what the new file says of that cap.
  const keptLimits = Object.entries(stored.limits ?? {}).filter(
    ([cap]) => !budgets?.classes?.some((budget) => Reflect.get(budget, cap) !== undefined),
  );
  const named = {
    ...given,
    domain: nameOf(given.domain),
    tasks: Array.isArray(given.tasks) ? undefined : given.tasks,
    stopController: nameOf(given.stopController),
    limits: { ...Object.fromEntries(keptLimits), ...definedFields(given.limits) },
    models,
    cache: mergedCache(given.cache, stored.cache),
    budgets,
    agentPrompt: promptFrom(given.agentPrompt),
    agentPromptExtra: promptFrom(given.agentPromptExtra),
  };
  const settings = parseSettings({ ...stored, ...definedFields(named), ...seating(options, stored, models) });
  return withModelsSettled(settings, stored.models);
}
