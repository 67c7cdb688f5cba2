import type { Dataset } from "../env/dataset.js";
import type { Task } from "../env/task.js";
import type { EpisodeRecord } from "../grade/verdict.js";
import type { Options } from "../settings/options.js";
import type { Settings } from "../settings/schema.js";
import type { ConverseOptions } from "../sim/converse.js";
import type { Episode } from "../sim/episode.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import type { Checkpoint } from "../store/progress.js";

export type Warn = (message: string) => void;

export interface Progress {
  planned: number;
  done: number;
  passed: number;
}

/** How a run is watched and steered. None of it is stored. */
export interface RunControls {
  /** Aborting it stops the run and leaves it resumable. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  onWarning?: Warn;
  /** Checks first that the agent's model can call a tool. */
  preflight?: boolean;
}

export const warnerOf = ({ onWarning }: RunControls): Warn => onWarning ?? ((message) => process.emitWarning(message));

/** Plays an episode to its verdict, here or on another machine. */
export type PlayEpisode = (
  prepared: PreparedTask,
  opening: Episode,
  options: Pick<ConverseOptions, "hold" | "signal"> & {
    /** Where an unfinished try at the episode stood. */
    earlier?: Checkpoint;
    /** Called after every step, before a judge is asked, and after each of its replies. */
    onStep?(checkpoint: Checkpoint): void;
  },
) => Promise<EpisodeRecord>;

/** What is to be played, and how. It is all that the schedule knows. */
export interface Plan {
  settings: Settings;
  /** Holds only the run's tasks. */
  dataset: Dataset;
  prepared(task: Task): PreparedTask;
  play: PlayEpisode;
  /** US dollars that other runs have spent under the same `maxRunCost`. */
  spentElsewhere?: number;
}

/** Settles where a run's episodes are played. `given` holds what the settings cannot: objects and credentials. */
export type Planner<P extends Plan = Plan> = (
  settings: Settings,
  dataset: Dataset,
  given: Options,
  controls: RunControls,
) => Promise<P>;
