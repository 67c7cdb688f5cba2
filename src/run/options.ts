import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { z } from "zod";
import { InputError } from "../base/errors.js";
import type { Budgets } from "../env/budget.js";
import type { Domain } from "../env/domain.js";
import type { Participant } from "../env/participant.js";
import type { TaskInput } from "../env/task.js";
import { parseWith } from "../input/parse.js";
import { BUNDLED } from "../load/bundled.js";
import { readBudgets } from "../load/dataset.js";
import type { Mode } from "../sim/stage.js";
import type { StopController } from "../sim/stop/controller.js";
import { agentSettings } from "./agent-address.js";
import { IN_CODE, type RunSettings, runSettingsSchema } from "./settings.js";

/** The parts of a run that a program may pass as objects instead of by name. */
export interface CustomParts {
  domain?: Domain;
  tasks?: readonly TaskInput[];
  /** An address is here too, because the settings lack its credentials. */
  agent?: string | Participant;
  user?: Participant;
  stopController?: StopController;
}

/** What to run. The names follow the flags of `tausim run`. */
export interface RunOptions
  extends Omit<z.input<typeof runSettingsSchema>, keyof CustomParts | "budgets" | "agentFolder"> {
  domain: string | Domain;
  /** A task file, or tasks, to play in place of the domain's own. */
  tasks?: string | readonly TaskInput[];
  /** A built-in name, a module's path, `cmd:` and a command, a URL, or an object. */
  agent?: string | Participant;
  user?: string | Participant;
  stopController?: string | StopController;
  /** A budget file, or its contents. */
  budgets?: string | Budgets;
}

/** Names for a model in the agent's seat, τ²-bench's among them, and the mode that each implies. */
const MODEL_AGENTS = new Map<string, Mode | undefined>([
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

const nameOf = (part: string | object | undefined): string | undefined =>
  part === undefined || typeof part === "string" ? part : IN_CODE;

function defaultUser(agent: string, mode: Mode | undefined, { models }: RunOptions): string {
  if (mode === "solo") return "none";
  if (models?.user) return "llm";
  if (agent === "oracle") return "oracle";
  if (agent === "idle" || agent === "transfer") return "brief";
  // Whether a model's user may be left unnamed depends on the tasks, so that is checked once they are loaded.
  return agent === "llm" ? "none" : "script";
}

function seating(options: RunOptions): Pick<RunSettings, "agent" | "agentFolder" | "user"> & { mode?: Mode } {
  const named = nameOf(options.agent) ?? (options.models?.agent ? "llm" : "reference");
  const agent = MODEL_AGENTS.has(named) ? "llm" : named;
  const user = nameOf(options.user);
  const implied = MODEL_AGENTS.get(named) ?? (user === "dummy_user" ? "solo" : undefined);
  if (implied && options.mode && implied !== options.mode) {
    throw new InputError({
      field: "mode",
      problem: `the seats named imply ${implied} mode`,
      fix: "Leave the mode out.",
    });
  }
  const mode = implied ?? options.mode;
  return {
    ...agentSettings(agent),
    mode,
    user: user === undefined ? defaultUser(agent, mode, options) : (USER_ALIASES.get(user) ?? user),
  };
}

/** A run file may be resumed from any folder, so it holds whole paths. */
export function absolutePaths(settings: RunSettings): RunSettings {
  const { domain, tau2Data, tasks, stopController, cache } = settings;
  return {
    ...settings,
    domain: !Object.hasOwn(BUNDLED, domain) && domain !== IN_CODE && existsSync(domain) ? resolve(domain) : domain,
    tau2Data: tau2Data && resolve(tau2Data),
    tasks: tasks && resolve(tasks),
    stopController: stopController && stopController !== IN_CODE ? resolve(stopController) : stopController,
    cache: cache && { ...cache, dir: resolve(cache.dir) },
  };
}

export function customParts({
  domain,
  tasks,
  agent,
  user,
  stopController,
}: Partial<Pick<RunOptions, keyof CustomParts>>): CustomParts {
  const given = <T>(part: string | T): T | undefined => (typeof part === "string" ? undefined : part);
  return {
    domain: given(domain),
    tasks: given(tasks),
    agent,
    user: given(user),
    stopController: given(stopController),
  };
}

export async function budgetsFrom(given: RunOptions["budgets"]): Promise<Budgets | undefined> {
  return typeof given === "string" ? readBudgets(given) : given;
}

/** Checks the options, and settles their defaults and aliases. */
export async function settingsFrom(options: RunOptions): Promise<RunSettings> {
  const named = {
    ...options,
    ...seating(options),
    domain: nameOf(options.domain),
    tasks: Array.isArray(options.tasks) ? undefined : options.tasks,
    stopController: nameOf(options.stopController),
    budgets: await budgetsFrom(options.budgets),
  };
  return absolutePaths(parseWith(runSettingsSchema, named, {}));
}
