import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, type TestContext, test } from "vitest";
import { Interruption } from "./base/errors.js";
import { printable } from "./base/text.js";
import { type KnownFailure, readBaseline } from "./gate/baseline.js";
import { evidenceText, headlineOf } from "./gate/evidence.js";
import { blocks, rulingsOf } from "./gate/ruling.js";
import { asScenarios, refuseUnfairAgent } from "./gate/scenarios.js";
import type { PreparedRun } from "./run/prepare.js";
import { newRunFile, playFile, prepareRun } from "./run/run.js";
import { selectTasks } from "./run/select.js";
import type { RunOptions } from "./settings/options.js";
import { withRunFile } from "./store/run-file.js";

export interface ScenarioOptions extends RunOptions {
  /** A file of known failures, whose tests are skipped while they still fail. */
  baseline?: string;
  /** The run file to make. By default it is temporary, and kept only when a test fails. */
  saveTo?: string;
}

/** What to say of each task that did not pass. */
type Outcomes = Map<string, { known: boolean; message: string }>;

/** The tests that Vitest's filters left in are played as one run, so they run at once and share their trees' openings. */
async function playChosen(
  all: PreparedRun,
  baseline: readonly KnownFailure[],
  saveTo: string | undefined,
  { task, signal }: TestContext,
): Promise<Outcomes> {
  const taskIds = (task.suite?.tasks ?? [task]).filter(({ mode }) => mode !== "skip").map(({ name }) => name);
  const run = { ...all, dataset: { ...all.dataset, tasks: selectTasks(all.dataset.tasks, { taskIds }) } };
  const folder = saveTo === undefined ? mkdtempSync(join(tmpdir(), "tausim-")) : "";
  const file = newRunFile(run, saveTo ?? join(folder, "run.sqlite"));
  const { run: path, interrupted } = await playFile(file, run, { signal });
  if (interrupted) throw new Interruption(interrupted);
  const outcomes: Outcomes = await withRunFile(path, "read", (played) => {
    const unpassed = rulingsOf(played, baseline).filter(({ status }) => status !== "passed");
    return new Map(
      unpassed.map((ruling) => {
        const evidence = blocks(ruling) ? `\n\n${evidenceText(played, ruling)}` : "";
        return [ruling.task, { known: !blocks(ruling), message: printable(headlineOf(ruling) + evidence) }];
      }),
    );
  });
  if (folder && [...outcomes.values()].every(({ known }) => known)) rmSync(folder, { recursive: true });
  return outcomes;
}

/**
 * A suite with a test for each scenario of the gate split, or of `tasks`, and for each branch of their trees. A test
 * passes when every check holds as often as its task requires.
 *
 * @example
 * describeScenarios("refunds", { domain: "retail", agent: myAgent, numTrials: 4 });
 */
export function describeScenarios(name: string, { baseline, saveTo, ...options }: ScenarioOptions): void {
  const calledFrom = new Error().stack?.split("\n").slice(2) ?? [];
  describe(name, async () => {
    await refuseUnfairAgent(options);
    const run = await prepareRun(asScenarios(options), {});
    const known = baseline === undefined ? [] : await readBaseline(baseline, run.dataset.name);
    let played: Promise<Outcomes> | undefined;
    for (const { id } of run.dataset.tasks) {
      // The first test waits for the whole run, which its budgets bound.
      test(id, { timeout: 0 }, async (context) => {
        played ??= playChosen(run, known, saveTo, context);
        const outcome = (await played).get(id);
        if (!outcome) return;
        if (outcome.known) context.skip(`known failure: ${outcome.message}`);
        // So that Vitest points at the caller's file, not at this one.
        throw Object.assign(new Error(outcome.message), {
          stack: [`Error: ${outcome.message}`, ...calledFrom].join("\n"),
        });
      });
    }
  });
}
