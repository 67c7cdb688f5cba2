import type { Message } from "../../env/message.js";
import type { Task } from "../../env/task.js";

/** The part of a task that the user is told. */
export type Brief = Pick<Task, "persona" | "scenario" | "script">;

/** One of the user's messages, with no more than the user could know when writing it. */
export interface Turn {
  /** Without closing signals. */
  text: string;
  /** Whether it ends the conversation, other than for a transfer. */
  leaves: boolean;
  /** What was said earlier, and the results of the user's own calls. */
  before: readonly Message[];
  task: Brief | undefined;
  /** The names of the domain's tools. */
  tools: readonly string[];
}

/** Says what is wrong with a message, in words that the user's model may be shown. */
export type SlipRule = (turn: Turn) => string | undefined;
