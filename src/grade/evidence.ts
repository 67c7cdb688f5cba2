import type { Replay } from "../env/replay.js";
import type { Episode } from "../sim/episode.js";
import type { Stage } from "../sim/stage.js";
import type { Check } from "./verdict.js";

/** What every check works from: the task, the transcript, and what replaying its calls did. */
export interface Evidence extends Replay {
  stage: Stage;
  episode: Episode;
}

/** A check's result. Whether it counts is the grader's decision. */
export type Judgement = Omit<Check, "counts">;
