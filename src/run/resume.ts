import { pick } from "../base/collections.js";
import { InputError } from "../base/errors.js";
import type { Party } from "../env/message.js";
import { kindOfAgent } from "../settings/agent-address.js";
import type { Options, ResumeOptions } from "../settings/options.js";
import { settingsFrom } from "../settings/resolve.js";
import { CHANGEABLE_SETTINGS, type Settings, storableSettings } from "../settings/schema.js";
import type { RunHeader } from "../store/header.js";
import { RunFile } from "../store/run-file.js";
import type { Summary } from "../summary/summary.js";
import { datasetOfRun } from "./dataset.js";
import { type Plan, type Planner, type RunControls, warnerOf } from "./plan.js";
import { inThisProcess } from "./prepare.js";
import { playFile } from "./run.js";

/** Whether the run holds anything that this party's model could have had a part in. */
function hasPlayed(file: RunFile, party: Party): boolean {
  const sql = "SELECT '1' FROM episodes UNION ALL SELECT '1' FROM progress WHERE part ->> ? > 0 LIMIT 1";
  return file.one(sql, `$.spent.${party}.calls`) !== undefined;
}

function refuseOtherParticipants(run: RunFile, { settings: stored }: RunHeader, settings: Settings): void {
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

/** The changes that reach the settings. An object for the domain or the user only stands in for what they name. */
function restated({ domain, ...changes }: Options): Options {
  const names = [...Object.keys(CHANGEABLE_SETTINGS), "tau2Data", "tau2Python", "agent", "agentFolder", "checks"];
  return { ...pick(changes, names), domain: typeof domain === "string" ? domain : undefined };
}

export function warnOfMissingSecrets({ secretsRemoved }: RunHeader, settings: Settings, controls: RunControls): void {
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
  changes: Options,
  controls: RunControls,
): Promise<Summary> {
  const file = RunFile.open(path, "play");
  let plan: Plan;
  try {
    const header = file.header();
    if (header.kind !== "planned") {
      const fix = "Use `tausim regrade` to grade them again, or `tausim fork` to carry one on.";
      throw new InputError({
        file: path,
        problem: "holds imported or served episodes, so there is nothing to resume",
        fix,
      });
    }
    const settings = await settingsFrom(restated(changes), header.settings);
    refuseOtherParticipants(file, header, settings);
    if (settings.agent !== header.settings.agent) {
      warnerOf(controls)(
        `The run began with ${header.settings.agent}. ${settings.agent} is taken to be the same agent.`,
      );
    }
    warnOfMissingSecrets(header, settings, controls);
    plan = await planner(settings, await datasetOfRun(file, settings, changes), changes, controls);
    file.takeOver({ ...header, settings: storableSettings(settings).settings });
  } catch (error) {
    file.close();
    throw error;
  }
  return playFile(file, plan, controls);
}
