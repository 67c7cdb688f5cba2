import { isUtterance, type Utterance } from "../../env/message.js";
import { type Episode, isOwn } from "../episode.js";

export type Conversation = Pick<Episode, "messages" | "inherited" | "state">;

/** A message of the agent's and the customer's reply, with their positions. */
export interface Exchange {
  at: number;
  request: Utterance;
  replyAt: number;
  reply: Utterance;
}

export function exchangesIn(conversation: Conversation): Exchange[] {
  const said = conversation.messages.flatMap((message, at) =>
    isOwn(conversation, at) && isUtterance(message) ? { at, message } : [],
  );
  return said.flatMap(({ at, message: request }, nth) => {
    const next = said[nth + 1];
    const isAnswered = request.role === "agent" && next?.message.role === "user";
    return isAnswered ? { at, request, replyAt: next.at, reply: next.message } : [];
  });
}
