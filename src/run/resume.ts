import { definedFields } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import type { Dataset } from "../env/dataset.js";
import type { Party } from "../env/message.js";
import { parseWith } from "../input/parse.js";
import type { ModelSettings } from "../llm/settings.js";
import { agentSettings, kindOfAgent } from "./agent-address.js";
import type { RunHeader } from "./file/header.js";
import { RunFile } from "./file/run-file.js";
import { absolutePaths, budgetsFrom, type CustomParts, customParts, type RunOptions } from "./options.js";
import { datasetFor } from "./production.js";
import { inThisProcess, type Planner, playFile, type RunControls, warnerOf } from "./run.js";
import {
  IN_CODE,
  MODEL_ROLES,
  type ModelRole,
  type RunSettings,
  runSettingsSchema,
  storableSettings,
} from "./settings.js";
import type { Summary } from "./summary.js";

/** What may change when a run is resumed. Objects that a program passed to `run` must be passed again. */
export interface ResumeOptions
  extends Omit<CustomParts, "tasks" | "domain">,
    Pick<
      Partial<RunOptions>,
      "domain" | "tau2Data" | "maxConcurrency" | "limits" | "budgets" | "maxRunCost" | "cache" | "agentTimeout"
    > {
  /** A judge, or a new URL, key or price for a model of the run. */
  models?: Partial<Record<ModelRole, Partial<ModelSettings>>>;
}

/** The stored settings with the changes laid over them. */
export async function changedSettings(stored: RunSettings, changes: ResumeOptions): Promise<RunSettings> {
  const { domain, tau2Data, maxConcurrency, maxRunCost, cache, agent, agentTimeout } = changes;
  const models = MODEL_ROLES.filter((role) => stored.models[role] || changes.models?.[role]).map((role) => [
    role,
    { ...stored.models[role], ...definedFields(changes.models?.[role]) },
  ]);
  const budgets = await budgetsFrom(changes.budgets);
  // A limit outranks every budget file, so an old one would undo what the new file says of that cap.
  const keptLimits = Object.entries(stored.limits).filter(
    ([cap]) => !budgets?.classes?.some((budget) => Reflect.get(budget, cap) !== undefined),
  );
  const merged = {
    ...stored,
    ...definedFields({
      domain: typeof domain === "string" ? domain : undefined,
      tau2Data,
      maxConcurrency,
      maxRunCost,
      cache,
      agentTimeout,
      budgets,
    }),
    ...(agent !== undefined && agentSettings(typeof agent === "string" ? agent : IN_CODE)),
    limits: { ...Object.fromEntries(keptLimits), ...definedFields(changes.limits) },
    models: Object.fromEntries(models),
  };
  return absolutePaths(parseWith(runSettingsSchema, merged, {}));
}

/** The dataset that a run was played on, with the run's own tasks. */
export async function datasetOfRun(file: RunFile, settings: RunSettings, custom: CustomParts = {}): Promise<Dataset> {
  const dataset = await datasetFor(settings, custom, file.tasks());
  const { kind, imported, fingerprints } = file.header();
  // The fingerprint of imported results covers the tasks that they brought, so no data folder can match it.
  if (dataset.fingerprint === fingerprints.dataset || (imported && kind === "collected")) return dataset;
  throw new InputError({
    file: file.path,
    problem: `the data of ${dataset.name} has changed since this run was made`,
    fix: "Restore its seed rows, policy and tasks (--tau2-data names another copy), or start a new run.",
  });
}

/** Whether the run holds anything that this party's model could have had a part in. */
function hasPlayed(file: RunFile, party: Party): boolean {
  const sql = "SELECT '1' FROM episodes UNION ALL SELECT '1' FROM progress WHERE part ->> ? > 0 LIMIT 1";
  return file.one(sql, `$.spent.${party}.calls`) !== undefined;
}

function refuseOtherPlayers(run: RunFile, { settings: stored }: RunHeader, settings: RunSettings): void {
  const file = run.path;
  // An agent of the user's own may have moved, so only its kind must stay.
  if ((kindOfAgent(stored.agent) ?? stored.agent) !== (kindOfAgent(settings.agent) ?? settings.agent)) {
    const problem = `the agent of this run is ${stored.agent}, and one run cannot mix two`;
    throw new InputError({ file, problem, fix: "Leave out --agent, or start a new run." });
  }
  for (const role of ["agent", "user"] as const) {
    const was = stored.models[role]?.model;
    // A mistyped name stops a run before that model has said anything.
    if (was === settings.models[role]?.model || (was && !hasPlayed(run, role))) continue;
    const problem = `the ${role} of this run is ${was ?? stored[role]}, and one run cannot mix two`;
    throw new InputError({ file, problem, fix: `Leave out --${role}-llm, or start a new run.` });
  }
}

export function warnOfMissingSecrets(
  { secretsRemoved }: RunHeader,
  settings: RunSettings,
  controls: RunControls,
): void {
  const given = storableSettings(settings).removed;
  const missing = secretsRemoved.filter((place) => !given.includes(place));
  if (missing.length > 0) {
    warnerOf(controls)(`Secrets are not stored (${missing.join(", ")}). If they are needed, pass those flags again.`);
  }
}

/** Finishes what a run lacks: episodes that are missing, lost or ungraded, and paused ones whose cap is now higher. */
export function resume(path: string, changes: ResumeOptions = {}, controls: RunControls = {}): Promise<Summary> {
  return resumeWith(inThisProcess, path, changes, controls);
}

export async function resumeWith(
  planner: Planner,
  path: string,
  changes: ResumeOptions,
  controls: RunControls,
): Promise<Summary> {
  const file = RunFile.open(path, "play");
  const prepare = async () => {
    const header = file.header();
    if (header.kind !== "planned") {
      const fix = "Use `tausim regrade` to grade them again, or `tausim fork` to carry one on.";
      throw new InputError({
        file: path,
        problem: "holds imported or served episodes, so there is nothing to resume",
        fix,
      });
    }
    const settings = await changedSettings(header.settings, changes);
    refuseOtherPlayers(file, header, settings);
    if (settings.agent !== header.settings.agent) {
      warnerOf(controls)(
        `The run began with ${header.settings.agent}. ${settings.agent} is taken to be the same agent.`,
      );
    }
    warnOfMissingSecrets(header, settings, controls);
    const custom = customParts(changes);
    const plan = await planner(settings, await datasetOfRun(file, settings, custom), custom, controls);
    file.setMeta("header", { ...header, settings: storableSettings(settings).settings });
    return plan;
  };
  const plan = await prepare().catch((error: unknown) => {
    file.close();
    throw error;
  });
  return playFile(file, plan, controls);
}
