import { sharedStart } from "../base/growing.js";
import type { Deliberation } from "../grade/verdict.js";
import type { Episode } from "../sim/episode.js";

/** An episode that has no final verdict yet. Once its conversation is over, it gathers the judge's rulings. */
export type Checkpoint = Episode & Partial<Deliberation>;

/** A checkpoint that leaves out its first `from` messages, because the one before it holds them. */
export type Increment = [from: number, part: Checkpoint];

export function incrementOver(before: Checkpoint | undefined, now: Checkpoint): Increment {
  const from = sharedStart(before?.messages ?? [], now.messages);
  return [from, { ...now, messages: now.messages.slice(from) }];
}

export function withIncrement(before: Checkpoint | undefined, [from, part]: Increment): Checkpoint {
  return { ...part, messages: [...(before?.messages.slice(0, from) ?? []), ...part.messages] };
}
