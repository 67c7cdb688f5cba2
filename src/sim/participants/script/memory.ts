import { follower } from "../../../base/growing.js";
import { isUtterance, type Message, type Utterance } from "../../../env/message.js";

/** What the customer keeps of a conversation, so that no reply has to go through all of it. */
interface Memory {
  /** The agent's last two messages. */
  before?: Utterance;
  latest?: Utterance;
  /** The customer's calls and results since then. */
  since: Message[];
  /** The tools that they used before, the most recent last. */
  used: Set<string>;
}

export const memoryOf = follower(
  (): Memory => ({ since: [], used: new Set() }),
  (memory, message: Message) => {
    if (!isUtterance(message, "agent")) return void memory.since.push(message);
    for (const earlier of memory.since) {
      if (earlier.role !== "tool") continue;
      memory.used.delete(earlier.name);
      memory.used.add(earlier.name);
    }
    Object.assign(memory, { before: memory.latest, latest: message, since: [] });
  },
);
