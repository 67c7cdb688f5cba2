import { isUtterance } from "../../env/message.js";
import { declines } from "../../language/agent-speech.js";
import { type Episode, isOwn } from "../episode.js";
import type { PreparedTask } from "../prepared-task.js";

/** A longer reply, or one with a figure, tells the customer something. */
const LONGEST_COURTESY = 200;

/** The position of the refusal that a conversation ends on: since then, nothing was done and only courtesies were said. */
export function finalRefusal({ dataset }: PreparedTask, episode: Episode): number | undefined {
  let refusal: number | undefined;
  for (let at = episode.messages.length - 1; isOwn(episode, at); at--) {
    const message = episode.messages[at];
    if (!message) break;
    // What is said of a write just made, such as that it cannot be undone, refuses nothing.
    if (message.role === "tool" && !message.error && dataset.world.tool(message.name)?.effect === "write")
      return undefined;
    if (isUtterance(message, "user") && refusal !== undefined) break;
    if (!isUtterance(message, "agent")) continue;
    if (declines(message.content)) refusal = at;
    else if (message.content.length > LONGEST_COURTESY || /\d/.test(message.content)) break;
  }
  return refusal;
}
