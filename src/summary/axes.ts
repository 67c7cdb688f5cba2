import { mean } from "../base/collections.js";
import type { TaskTally } from "../stats/metrics.js";
import type { RunFile } from "../store/run-file.js";
import { familiesOf } from "./families.js";

interface AxisScore {
  /** The share of tasks that passed in any trial, which is MultiChallenge's score. */
  score: number;
  passHat1: number;
}

export interface Axes {
  each: (AxisScore & { axis: string | null; tasks: number })[];
  /** Each axis weighs the same, however many tasks it has. */
  mean: AxisScore;
}

/** The families of a run whose every task is a fixed conversation. */
export function axesOf(file: RunFile, tallies: ReadonlyMap<string, TaskTally>): Axes | undefined {
  if (file.one("SELECT '1' FROM tasks WHERE task ->> '$.singleReply' IS NOT 1 LIMIT 1")) return undefined;
  const each = familiesOf(file.tasks(), tallies).map(({ family, tallies }) => ({
    axis: family,
    tasks: tallies.length,
    score: mean(tallies.map(({ passed }) => Number(passed > 0))),
    passHat1: mean(tallies.map(({ passed, graded }) => passed / graded)),
  }));
  if (each.every(({ axis }) => axis === null)) return undefined;
  const meanOf = (figure: keyof AxisScore) => mean(each.map((axis) => axis[figure]));
  return { each, mean: { score: meanOf("score"), passHat1: meanOf("passHat1") } };
}
