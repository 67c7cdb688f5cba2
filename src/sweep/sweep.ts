import { existsSync } from "node:fs";
import { join } from "node:path";
import { sum } from "../base/collections.js";
import { InputError, Interruption } from "../base/errors.js";
import { closingOnError } from "../env/world.js";
import { type Plan, type Progress, type RunControls, warnerOf } from "../run/plan.js";
import { newRunFile, playFile, prepareRun } from "../run/run.js";
import { isFinal, totalCost } from "../run/schedule.js";
import { storableSettings } from "../settings/schema.js";
import { RunFile, withRunFile } from "../store/run-file.js";
import { type Summary, seatName, summarize } from "../summary/summary.js";
import type { Cell } from "./cells.js";
import { refuseOtherRun } from "./earlier.js";

/** A run of a sweep, and how far it has got. */
export interface SweepRun extends Progress {
  path: string;
  name: string;
  domain: string;
  tasks: number;
  trials: number;
  /** US dollars so far. */
  cost: number;
}

interface Planned {
  cell: Cell;
  plan: Plan;
  run: SweepRun;
}

function stateOf(file: RunFile): Pick<SweepRun, "done" | "passed" | "cost"> {
  const state = { done: 0, passed: 0, cost: 0 };
  for (const outline of file.outlines()) {
    state.done += Number(isFinal(outline.status));
    state.passed += Number(outline.status === "passed");
    state.cost += totalCost(outline);
  }
  return state;
}

async function planned(cell: Cell, out: string, controls: RunControls): Promise<Planned> {
  const path = join(out, cell.fileName);
  const plan = await prepareRun(cell.options, controls).catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    const which = [cell.options.name, cell.options.domain].filter(Boolean).join(" on ");
    throw new InputError([...error.problems, { problem: `That is in the sweep's run ${which}. Nothing was played.` }]);
  });
  const { settings, dataset } = plan;
  await dataset.world.sessions?.close();
  const [tasks, trials] = [dataset.tasks.length, settings.numTrials];
  const name = settings.name ?? seatName(settings, "agent");
  const run = { path, name, domain: dataset.name, tasks, trials, planned: tasks * trials, done: 0, passed: 0, cost: 0 };
  if (existsSync(path)) {
    await withRunFile(path, "read", (file) => {
      refuseOtherRun(file, plan);
      Object.assign(run, stateOf(file));
    });
  }
  return { cell, plan, run };
}

/** The sweep's file has the last word on limits, addresses and names. */
function fileFor({ plan, run: { path } }: Planned): RunFile {
  if (!existsSync(path)) return newRunFile(plan, path);
  const file = RunFile.open(path, "play");
  file.takeOver({ ...file.header(), settings: storableSettings(plan.settings).settings });
  return file;
}

function onceEach(controls: RunControls): RunControls {
  const said = new Set<string>();
  const onWarning = (message: string) => {
    if (!said.has(message)) warnerOf(controls)(message);
    said.add(message);
  };
  return { ...controls, onWarning };
}

/**
 * One run after another, so that `maxConcurrency` and the limits of each endpoint hold for the whole. So does
 * `maxRunCost`.
 */
async function playAll(all: readonly Planned[], controls: RunControls): Promise<Summary[]> {
  const runs = all.map(({ run }) => run);
  for (const each of all) fileFor(each).close();

  const total = (figure: keyof Progress | "cost") => sum(runs.map((run) => run[figure]));
  const summaries: Summary[] = [];
  for (const { cell, plan: checked, run } of all) {
    if (run.done === run.planned || controls.signal?.aborted) {
      summaries.push(await withRunFile(run.path, "read", summarize));
      continue;
    }
    // A backend was shut down after its check, so that only one runs at a time.
    const plan = checked.dataset.world.sessions ? await prepareRun(cell.options, controls) : checked;
    const onProgress = (progress: Progress) => {
      Object.assign(run, progress);
      controls.onProgress?.({ planned: total("planned"), done: total("done"), passed: total("passed") });
    };
    const capped = { ...plan, spentElsewhere: total("cost") - run.cost };
    const play = () => playFile(RunFile.open(run.path, "play"), capped, { ...controls, onProgress });
    summaries.push(await closingOnError(plan.dataset.world, play));
    run.cost = (await withRunFile(run.path, "read", stateOf)).cost;
  }
  return summaries;
}

export interface Sweep {
  runs: SweepRun[];
  /** Plays what the run files still lack. */
  play(): Promise<Summary[]>;
}

/** Checks that every cell can be played into the folder `out`. Nothing is played or written yet. */
export async function planSweep(cells: readonly Cell[], out: string, given: RunControls): Promise<Sweep> {
  const controls = onceEach(given);
  const all: Planned[] = [];
  for (const cell of cells) {
    all.push(await planned(cell, out, controls));
    if (controls.signal?.aborted) throw new Interruption("The sweep was interrupted before it played anything.");
  }
  return { runs: all.map(({ run }) => run), play: () => playAll(all, controls) };
}
