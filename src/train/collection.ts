import { accessSync, constants, existsSync } from "node:fs";
import { dirname, sep } from "node:path";
import { refuseExisting } from "../base/refusals.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import type { Plan } from "../run/plan.js";
import { defaultRunPath } from "../store/default-path.js";
import { explainFileError } from "../store/format.js";
import { headerFor } from "../store/header.js";
import { RunFile } from "../store/run-file.js";

/** Gives a dataset the path of its run file, or of the folder for its fresh tasks. It is asked when there is a need. */
export type Destination = (dataset: string, kind: "served" | "fresh") => string;

/** Where each kind goes, given the run file's path. */
export const pathFor = (file: string, kind: Parameters<Destination>[1]): string =>
  kind === "served" ? file : `${file.replace(/\.sqlite$/, "")}.fresh`;

/** The file is made late, so a path that could not take it is refused before anything is played. */
export function refuseUnusablePath(file: string): void {
  refuseExisting(file);
  refuseExisting(pathFor(file, "fresh"));
  let folder = dirname(file);
  while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
  try {
    accessSync(folder + sep, constants.W_OK);
  } catch (error) {
    throw explainFileError(file, error);
  }
}

/** Where `saveTo` points: to that path, nowhere if it is false, and otherwise to a new file under results/. */
export function destinationFor(saveTo: string | false | undefined): Destination | undefined {
  if (saveTo === false) return undefined;
  if (!saveTo) return (dataset, kind) => pathFor(defaultRunPath(dataset, "served"), kind);
  refuseUnusablePath(saveTo);
  return (_, kind) => pathFor(saveTo, kind);
}

/** The run file of an environment's finished episodes. */
export class Collection {
  private file: RunFile | undefined;
  private readonly trials = new Map<string, number>();

  constructor(
    private readonly plan: Pick<Plan, "settings" | "dataset">,
    private readonly destination: Destination,
  ) {}

  get path(): string | undefined {
    return this.file?.path;
  }

  /** A task's trials are numbered as they finish, so that abandoned episodes leave no gaps. */
  save(record: EpisodeRecord): void {
    const { settings, dataset } = this.plan;
    this.file ??= RunFile.create(
      this.destination(dataset.name, "served"),
      headerFor(settings, dataset, "collected"),
      dataset.tasks,
    );
    const trial = this.trials.get(record.taskId) ?? 0;
    this.file.save({ ...record, trial });
    this.trials.set(record.taskId, trial + 1);
  }

  close(): void {
    this.file?.close();
  }
}
