import { setFlagsFromString } from "node:v8";
import { discoveryIn } from "../gate/explore/discovery.js";
import { discoveryText } from "../gate/explore/text.js";
import { paragraphs, shellWord } from "../report/format.js";
import { summaryText } from "../report/summary-text.js";
import type { Planner, Progress, RunControls } from "../run/plan.js";
import { inThisProcess } from "../run/prepare.js";
import { type RunFile, withRunFile } from "../store/run-file.js";
import { isIncomplete, type Summary } from "../summary/summary.js";
import { printWarning, type Result, warn } from "./command.js";

const PLAIN_LINE_EVERY_MS = 5000;

interface Display {
  show(progress: Progress): void;
  stop(): void;
}

function plainLines(): Display {
  let shownAt = Number.NEGATIVE_INFINITY;
  return {
    show({ planned, done, passed }) {
      if (done < planned && performance.now() - shownAt < PLAIN_LINE_EVERY_MS) return;
      shownAt = performance.now();
      warn(`${done}/${planned} episodes, ${passed} passed`);
    },
    stop() {},
  };
}

async function progressBar(): Promise<Display> {
  const { default: cliProgress } = await import("cli-progress");
  const format = "{bar} {value}/{total} episodes, {passed} passed, {duration_formatted}";
  const bar = new cliProgress.SingleBar(
    { format, clearOnComplete: true, linewrap: true },
    cliProgress.Presets.shades_classic,
  );
  return {
    show: ({ planned, done, passed }) =>
      bar.isActive ? bar.update(done, { passed }) : bar.start(planned, done, { passed }),
    stop: () => bar.stop(),
  };
}

/** Runs work with progress on standard error. The first Ctrl-C stops it in good order, and a second at once. */
export async function watch<T>(
  flags: { preflight?: unknown; agent?: unknown; user?: unknown; json?: boolean },
  work: (controls: RunControls & { signal: AbortSignal }) => Promise<T>,
): Promise<T> {
  // Left alone, V8 lets garbage grow to four times what is live, which is most of a wide run's memory.
  setFlagsFromString("--heap-growing-percent=150");
  const hasPerson = flags.agent === "human" || flags.user === "human";
  const display = process.stderr.isTTY && !hasPerson ? await progressBar() : plainLines();
  const interruption = new AbortController();
  const interrupt = () => (interruption.signal.aborted ? process.exit(1) : interruption.abort());
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  const onWarning = (message: string) => {
    display.stop();
    printWarning(message);
  };
  try {
    return await work({
      signal: interruption.signal,
      onProgress: display.show,
      onWarning,
      preflight: flags.preflight === true,
    });
  } finally {
    display.stop();
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
  }
}

/** A run's summary, and what it found if `explore` made it. */
export function reportOf(file: RunFile, summary: Summary): { json: object; text: string } {
  const explore = discoveryIn(file);
  return {
    json: { ...summary, explore },
    text: paragraphs(summaryText(file, summary), explore && discoveryText(explore, file.path)),
  };
}

export function summaryResult(summary: Summary): Promise<Result> {
  return withRunFile(summary.run, "read", (file) => reportOf(file, summary));
}

/** The summary of a run that was just played. It fails when episodes are missing, and says how to get them. */
export async function playedResult(summary: Summary, moreFlags = ""): Promise<Result> {
  const failed = isIncomplete(summary);
  const judge = summary.ungraded > 0 && summary.usage.judge.calls === 0 ? " --judge-llm MODEL" : "";
  if (failed)
    warn(
      `${summary.interrupted ?? "The run is incomplete."}\nCarry on with: tausim resume ${shellWord(summary.run)}${judge}${moreFlags}`,
    );
  return { ...(await summaryResult(summary)), failed };
}

/** Plays a run here, or with `--redis` on workers. Only then is the queue's code loaded. */
export async function played(
  flags: Parameters<typeof watch>[0] & { redis?: string },
  play: (planner: Planner, controls: RunControls) => Promise<Summary>,
): Promise<Result> {
  const watched = (planner: Planner) => watch(flags, (controls) => play(planner, controls));
  if (flags.redis === undefined) return playedResult(await watched(inThisProcess));
  const { withWorkers } = await import("../queue/coordinator.js");
  return playedResult(await withWorkers(flags.redis, watched), " --redis URL");
}
