import { follower } from "../../base/growing.js";
import { isUtterance, type Message, type Utterance } from "../../env/message.js";
import type { Episode } from "../episode.js";

export type Conversation = Pick<Episode, "messages" | "inherited" | "state">;

/** A message of the agent's and the customer's reply, with their positions. */
export interface Exchange {
  at: number;
  request: Utterance;
  replyAt: number;
  reply: Utterance;
}

const exchangesFrom = follower(
  (_from: number): { all: Exchange[]; open?: Pick<Exchange, "at" | "request"> } => ({ all: [] }),
  (exchanges, message: Message, at, from) => {
    if (at < from || !isUtterance(message)) return;
    if (exchanges.open && message.role === "user")
      exchanges.all.push({ ...exchanges.open, replyAt: at, reply: message });
    exchanges.open = message.role === "agent" ? { at, request: message } : undefined;
  },
);

/** The conversation's own exchanges, or only the last so many. */
export const exchangesIn = ({ messages, inherited }: Conversation, last = Infinity): Exchange[] =>
  exchangesFrom(messages, inherited).all.slice(-last);
