import type { Task } from "../../env/task.js";
import type { EpisodeRecord } from "../../grade/verdict.js";

/** What a rule may look at. */
export interface Case {
  record: EpisodeRecord;
  task: Task | undefined;
  /** The names of the domain's tools. */
  tools: readonly string[];
}

export interface UserMessage {
  at: number;
  /** Without closing signals. */
  text: string;
}

interface Flag {
  detail: string;
  critical?: boolean;
}

/** Looks at one of the user's messages. */
export type ReviewRule = (turn: UserMessage, inCase: Case) => Flag | undefined;
