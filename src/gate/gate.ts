import { resolve } from "node:path";
import { InputError } from "../base/errors.js";
import { closingOnError } from "../env/world.js";
import { writeOutput } from "../report/export/output.js";
import type { RunControls } from "../run/plan.js";
import { warnerOf } from "../run/plan.js";
import { newRunFile, playFile, prepareRun } from "../run/run.js";
import type { Options } from "../settings/options.js";
import { withRunFile } from "../store/run-file.js";
import type { Summary } from "../summary/summary.js";
import { type KnownFailure, readBaseline, writeBaseline } from "./baseline.js";
import { gateJunit } from "./junit.js";
import { gateMarkdown } from "./markdown.js";
import { blocks, fixedIn, type GateResult, rulingsOf, updatedBaseline } from "./ruling.js";
import { asScenarios, refuseUnfairAgent } from "./scenarios.js";

export interface GateOptions extends Options {
  /** A file of known failures, which do not block. */
  baseline?: string;
  /** Makes this run's failures the baseline's. */
  updateBaseline?: boolean;
  junit?: string;
  /** A file for a summary to post on a pull request. */
  markdown?: string;
}

export interface GateSummary extends Summary {
  gate: GateResult;
}

function refuseMisuse({
  baseline,
  updateBaseline,
  junit,
  markdown,
  user = "script",
  models,
  ...options
}: GateOptions): void {
  if (user !== "script" || models?.user || options.behaviours?.length || options.openingLines) {
    const fix = "For generated customers on the same scenarios, use `tausim explore`.";
    throw new InputError({ problem: "only scripts play the customer in a gate", fix });
  }
  if (updateBaseline && !baseline) {
    throw new InputError({ problem: "--update-baseline has no file to write", fix: "Add --baseline FILE." });
  }
  for (const [field, out] of Object.entries({ junit, markdown })) {
    const sharers = [baseline, junit, markdown].filter((path) => path && out && resolve(path) === resolve(out));
    if (out === "-" || sharers.length > 1)
      throw new InputError({ field, problem: "needs a file of its own", fix: "Give it another path." });
  }
}

/** Plays the gate's scenarios with their scripts, and rules on each. */
export async function gate(options: GateOptions, controls: RunControls = {}): Promise<GateSummary> {
  const { saveTo, baseline: path, updateBaseline, junit, markdown, ...asked } = options;
  refuseMisuse(options);
  await refuseUnfairAgent(asked);
  const plan = await prepareRun(asScenarios(asked), controls);
  const { name: domain } = plan.dataset;
  let baseline: KnownFailure[] = [];
  const summary = await closingOnError(plan.dataset.world, async () => {
    if (path !== undefined) baseline = await readBaseline(path, domain, { mayBeNew: updateBaseline });
    return playFile(newRunFile(plan, saveTo), plan, controls);
  });

  return withRunFile(summary.run, "read", async (file) => {
    let scenarios = rulingsOf(file, baseline);
    const fixed = fixedIn(baseline, scenarios);
    // What an interruption cut short is no failure of the agent's.
    if (path && updateBaseline && !summary.interrupted) {
      baseline = updatedBaseline(baseline, scenarios);
      await writeBaseline(path, domain, baseline);
      scenarios = rulingsOf(file, baseline);
    }
    if (asked.plant && scenarios.every(({ status }) => status === "passed")) {
      warnerOf(controls)(
        `No scenario caught a planted ${asked.plant} fault. Either none tests for it, or the referenceAgent of ${domain} ignores \`plant\`.`,
      );
    }
    if (junit) await writeOutput(junit, gateJunit(file, summary, scenarios));
    const result = { passed: !scenarios.some(blocks) && !summary.interrupted, scenarios, fixed };
    if (markdown) await writeOutput(markdown, [gateMarkdown(file, summary, result)]);
    return { ...summary, gate: result };
  });
}
