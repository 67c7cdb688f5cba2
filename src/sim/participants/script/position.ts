import { isJsonObject } from "../../../base/json.js";
import { isUtterance, type Message } from "../../../env/message.js";
import type { View } from "../../../env/participant.js";
import type { Position } from "./decide.js";

const isPosition = (memo: unknown): boolean =>
  isJsonObject(memo) && typeof memo.linesSaid === "number" && typeof memo.fruitless === "number";

export function positionIn(messages: readonly Message[]): Position {
  const last = messages.findLast((message) => message.role === "user" && isPosition(message.memo));
  return last?.role === "user" ? (last.memo as Position) : { linesSaid: 0, fruitless: 0 };
}

const STALLS: readonly Position["last"][] = ["ask", "thank", "wait", "await transfer", "complete", "restate"];

/** Whether a script said this only to keep the conversation going, and so told the agent nothing new. */
export const isStalling = (message: Message): boolean => STALLS.includes(positionIn([message]).last);

/** How many of its lines a script has said in this conversation. */
export const linesSaid = (view: Pick<View, "messages">): number => positionIn(view.messages).linesSaid;

/** Lets a script take over from another customer, as if it had said this many of its lines. */
export function withLinesSaid(messages: readonly Message[], count: number): readonly Message[] {
  const at = messages.findLastIndex((message) => isUtterance(message, "user"));
  const last = messages[at];
  if (last?.role !== "user" || positionIn(messages).linesSaid >= count) return messages;
  return messages.with(at, { ...last, memo: { linesSaid: count, fruitless: 0 } });
}
