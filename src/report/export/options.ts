import type { EpisodeRecord } from "../../grade/verdict.js";
import type { DataOptions } from "../../run/dataset.js";
import type { Warn } from "../../run/plan.js";

export interface ExportOptions extends DataOptions {
  passingOnly?: boolean;
  warn: Warn;
}

export function isWanted({ status }: Pick<EpisodeRecord, "status">, { passingOnly }: ExportOptions): boolean {
  return !passingOnly || status === "passed";
}
