import { isUtterance, type Message } from "../../env/message.js";
import { callsIn } from "../../env/replay.js";
import type { Script, ScriptInput } from "../../env/script.js";
import type { Action } from "../../env/task.js";
import { readAssent } from "../../language/assent.js";
import { isStalling } from "../../sim/participants/script/position.js";
import { type Reading, readMessage } from "../../sim/participants/script/reading.js";
import { withoutSignals } from "../../sim/signals.js";

type Line = Exclude<ScriptInput["lines"][number], string>;

/** Something that the customer said to the agent, and what led to it. */
interface Remark {
  at: number;
  say: string;
  heard: string;
  calls: Action[];
  /** A scripted customer only kept the conversation going, as any script does by itself. */
  stalls: boolean;
}

/** A remark, with what a script makes of the message that it answers. */
type Read = Remark & { proposal: Reading["proposal"]; asked: string[] };

const SENTENCE_END = /[.!?]$/;
/** A longer yes may carry a request or a detail, which must not be lost. */
const MAX_PLAIN_YES = 40;

function remarksIn(messages: readonly Message[], from: number): Remark[] {
  return messages.flatMap((message, at): Remark[] => {
    if (at < from || !isUtterance(message, "user")) return [];
    const say = withoutSignals(message.content);
    // Parting words that the agent never answered are no part of the case.
    if (!say || (say !== message.content.trim() && at === messages.length - 1)) return [];
    const asked = messages.slice(0, at).findLastIndex((earlier) => isUtterance(earlier, "agent"));
    const calls = callsIn(messages.slice(asked + 1, at))
      .filter(({ party, response }) => party === "user" && !response.error)
      .map(({ call }) => ({ tool: call.name, arguments: call.arguments }));
    return [{ at, say, heard: messages[asked]?.content ?? "", calls, stalls: isStalling(message) }];
  });
}

/** Whether a script would give this very answer when asked, so that it need not be tied to a turn. */
function isAnswer(remark: Read, later: readonly Read[]): boolean {
  const { say, calls, proposal, asked } = remark;
  if (remark.stalls) return true;
  const [fact, ...others] = asked;
  if (proposal || fact === undefined) return isYes(remark);
  const isAskedAgain = later.some((other) => other.asked.includes(fact));
  return calls.length === 0 && others.length === 0 && SENTENCE_END.test(say) && !isAskedAgain;
}

function isYes({ say, calls, proposal }: Read): boolean {
  const isPlain = say.length <= MAX_PLAIN_YES && !/\d/.test(say) && calls.length === 0;
  return proposal === "action" && isPlain && readAssent(say) === "yes";
}

/**
 * A script for the customer of a conversation, from message `from` on. Up to the agent's `fault` it says their very
 * words, so that the fault comes back. After that a mended agent takes another path, so the script reads its replies
 * as any script does, and keeps only what the customer had still to ask for or tell.
 */
export function scriptFrom(
  messages: readonly Message[],
  { from, fault, original }: { from: number; fault: number; original?: Script },
): ScriptInput {
  const facts = { ...original?.facts, ...original?.lines[0]?.facts };
  const remarks = remarksIn(messages, from).map((remark): Read => {
    const { proposal, facts: asked } = readMessage(remark.heard, facts);
    return { ...remark, proposal, asked };
  });
  const lastExact = remarks.findLastIndex((one, index) => one.at < fault && !isAnswer(one, remarks.slice(index + 1)));
  const lines: Line[] = [];
  for (const [index, remark] of remarks.entries()) {
    const { say, calls, proposal, asked } = remark;
    const previous = lines.at(-1);
    if (!previous || index <= lastExact) lines.push({ on: "turn", say, ...(calls.length > 0 && { calls }) });
    else if (isYes(remark) || remark.stalls || calls.length > 0) continue;
    else if (proposal) lines.push({ on: "confirmation", say });
    else if (asked.length === 0) lines.push({ say });
    else {
      const answer = SENTENCE_END.test(say) ? say : `${say}.`;
      previous.facts = { ...previous.facts, ...Object.fromEntries(asked.map((name) => [name, answer])) };
    }
  }
  // Goals are left behind, as they may be those of lines that the customer never got to say.
  return { lines, facts, ...(original?.declines.length && { declines: original.declines }) };
}
