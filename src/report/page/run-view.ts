import { clip } from "../../base/text.js";
import { failedIn, type Status } from "../../grade/verdict.js";
import type { Outline } from "../../store/outline.js";
import { failureIn } from "../../store/outline.js";
import type { RunFile } from "../../store/run-file.js";
import type { Summary } from "../../summary/summary.js";
import { comparedRun } from "../compare/compared-run.js";
import { briefCause } from "../summary-text.js";
import { type TableRow, tableOf } from "../table/table.js";

/** An episode in the grid, with what the filters look at. */
export interface Tile {
  id: string;
  trial: number;
  status: Status;
  ending: string;
  cause: string;
  /** The kind of its failure. */
  failure?: string;
  /** The kinds of check that it failed. */
  failed: string[];
  /** The conduct rules that it has findings for, sure or not. */
  rules: string[];
}

export interface TaskRow {
  taskId: string;
  family?: string;
  tiles: Tile[];
}

export interface RunView {
  summary: Summary;
  createdAt: string;
  /** Tells this run from another of the same name. */
  origin: string;
  /** A process is playing it now. A one-file report never says so. */
  isLive?: boolean;
  /** How many trials each task is to have. 0 for episodes that were imported or served. */
  plannedTrials: number;
  policy: string;
  families: TableRow["families"];
  rows: TaskRow[];
}

function tileOf(outline: Outline): Tile {
  const { id, trial, status, stop, checks, findings } = outline;
  const failing = status === "failed" ? failedIn(checks) : [];
  return {
    id,
    trial,
    status,
    ending: stop.reason,
    cause: clip(briefCause(outline), 160),
    failure: failureIn(outline)?.kind,
    failed: [...new Set(failing.map(({ kind }) => kind))],
    rules: [...new Set(findings.map(({ rule }) => rule))],
  };
}

/** `name` stands in for the file's path, which a shared report should not give away. */
export function runView(file: RunFile, name: string): RunView {
  const { createdAt, kind, settings, dataset } = file.header();
  const plannedTrials = kind === "planned" ? settings.numTrials : 0;
  const run = comparedRun(file);
  const rows = new Map<string, TaskRow>();
  for (const { id, family } of run.tasks.values()) rows.set(id, { taskId: id, family, tiles: [] });
  for (const outline of file.outlines()) rows.get(outline.taskId)?.tiles.push(tileOf(outline));
  return {
    summary: { ...run.summary, run: name },
    createdAt,
    origin: file.origin(),
    plannedTrials,
    policy: dataset.policy,
    families: tableOf([run]).rows.flatMap(({ families }) => families),
    rows: [...rows.values()].filter(({ tiles }) => plannedTrials + tiles.length > 0),
  };
}
