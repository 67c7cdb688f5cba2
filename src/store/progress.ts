import { appended, sharedStart } from "../base/growing.js";
import type { Deliberation } from "../grade/verdict.js";
import type { Episode } from "../sim/episode.js";

/**
 * An episode that has no final verdict yet. Once its conversation is over, it gathers the judge's rulings. It is saved
 * without its state, which grows with every write and follows from its messages.
 */
export type Checkpoint = Omit<Episode, "state"> & Partial<Deliberation>;

/** A checkpoint that leaves out its first `from` messages, because the one before it holds them. */
export type Increment = [from: number, part: Checkpoint];

export function incrementOver(before: Checkpoint | undefined, now: Checkpoint & Partial<Episode>): Increment {
  const from = sharedStart(before?.messages ?? [], now.messages);
  const { state: _, ...part } = now;
  return [from, { ...part, messages: now.messages.slice(from) }];
}

export function withIncrement(before: Checkpoint | undefined, [from, part]: Increment): Checkpoint {
  const earlier = before?.messages ?? [];
  return { ...part, messages: appended(from < earlier.length ? earlier.slice(0, from) : earlier, part.messages) };
}
