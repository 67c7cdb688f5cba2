import { InputError, Interruption } from "../../base/errors.js";
import { refuseExisting } from "../../base/refusals.js";
import type { RunControls } from "../../run/plan.js";
import { newRunFile, playFile, prepareRun } from "../../run/run.js";
import type { Options } from "../../settings/options.js";
import { SPOKEN_BEHAVIOURS } from "../../sim/behaviours.js";
import { defaultRunPath } from "../../store/default-path.js";
import { withRunFile } from "../../store/run-file.js";
import type { Summary } from "../../summary/summary.js";
import { asScenarios, refuseUnfairAgent } from "../scenarios.js";
import { keepScripted, scriptedIn } from "./discovery.js";

/** The same run with each task's script as the customer, once. */
function withScripts({ models: { user: _, ...models } = {}, ...options }: Options): Options {
  return {
    ...options,
    models,
    user: "script",
    numTrials: 1,
    behaviours: [],
    openingLines: undefined,
    userGuard: undefined,
  };
}

/**
 * Plays the gate's scenarios with their scripts, and then with a model as the customer, by default once in each
 * behaviour. The two runs get a file each, and the second remembers how the scripts did.
 */
export async function explore(options: Options, controls: RunControls = {}): Promise<Summary> {
  const { saveTo, behaviours = SPOKEN_BEHAVIOURS, numTrials = SPOKEN_BEHAVIOURS.length, ...asked } = options;
  if (!asked.models?.user) {
    throw new InputError({ problem: "exploring needs a model to play the customer", fix: "Add --user-llm MODEL." });
  }
  await refuseUnfairAgent(asked);
  const scenarios = asScenarios({ ...asked, behaviours, numTrials });
  const generated = await prepareRun(scenarios, controls);
  const scripts = await prepareRun(withScripts(scenarios), { ...controls, preflight: false });
  const path = saveTo ?? defaultRunPath(generated.dataset.name, "explore");
  refuseExisting(path, "Save elsewhere.");

  const scriptsPath = `${path.replace(/\.sqlite$/, "")}.scripts.sqlite`;
  const { interrupted } = await playFile(newRunFile(scripts, scriptsPath), scripts, controls);
  if (interrupted) throw new Interruption(`${interrupted} Only scripts had been played, in ${scriptsPath}.`);
  const scripted = await withRunFile(scriptsPath, "read", scriptedIn);
  const file = newRunFile(generated, path);
  keepScripted(file, scripted);
  return playFile(file, generated, controls);
}
