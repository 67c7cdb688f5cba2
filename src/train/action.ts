import { isTooDeep, MAX_NESTING } from "../input/nesting.js";
import { parseWith } from "../input/parse.js";
import type { Episode } from "../sim/episode.js";
import { replyFromOpenAi } from "../sim/openai-shape.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { BadReply } from "../sim/reply.js";
import { nextTurn, step } from "../sim/step.js";
import { endInError } from "../sim/stop/failures.js";
import { actionSchema, type EpisodeAction } from "./shapes.js";

/**
 * The episode with the caller's message added. What is not a message at all is a mistake in the caller's code, and
 * throws `InputError`. A message that cannot be played, such as an empty one, is its policy's fault, and ends the
 * episode as in a run: refusing it would stop a trainer, or keep a bad policy's episodes out of the figures.
 */
export async function withAction(prepared: PreparedTask, episode: Episode, action: EpisodeAction): Promise<Episode> {
  const message = parseWith(actionSchema, action, { field: "action" });
  try {
    const reply = replyFromOpenAi(typeof message === "string" ? { content: message } : message);
    if (isTooDeep(reply.toolCalls)) throw new BadReply(`the arguments are nested more than ${MAX_NESTING} levels deep`);
    return await step(prepared, episode, reply);
  } catch (error) {
    if (!(error instanceof BadReply)) throw error;
    return endInError(episode, error, nextTurn(prepared, episode).party);
  }
}
