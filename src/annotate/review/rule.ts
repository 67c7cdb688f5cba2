import type { Task } from "../../env/task.js";
import type { EpisodeRecord } from "../../grade/verdict.js";
import type { ErrorKind } from "../vocabulary.js";

/** What a reviewer may look at. */
export interface Case {
  record: EpisodeRecord;
  task: Task | undefined;
  /** The names of the domain's tools. */
  tools: readonly string[];
}

export interface Finding {
  kind: ErrorKind;
  message: number;
  detail: string;
  critical: boolean;
}
