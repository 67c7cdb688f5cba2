import { isUtterance, type Message } from "../../env/message.js";
import type { Task } from "../../env/task.js";
import { SIGNALS, withoutSignals } from "../signals.js";
import { falseAction } from "./false-action.js";
import { hungUp } from "./hung-up.js";
import { inventedFact } from "./invented-fact.js";
import { misreport } from "./misreport.js";
import { leakedInstructions, swappedRoles } from "./out-of-role.js";
import type { SlipRule, Turn } from "./rule.js";

const RULES = [
  ["hung_up_early", hungUp],
  ["invented_fact", inventedFact],
  ["false_action", (turn: Turn) => falseAction(turn) ?? misreport(turn)],
  ["leaked_instructions", leakedInstructions],
  ["swapped_roles", swappedRoles],
] as const satisfies readonly [string, SlipRule][];

export type SlipKind = (typeof RULES)[number][0];

const userSees = (message: Message): boolean =>
  isUtterance(message) || (message.role === "tool" && message.caller === "user");

interface Conversation {
  task: Task | undefined;
  messages: readonly Message[];
  tools: readonly string[];
}

/** The user's message at `at`, if there is one and it is their own. */
export function turnAt({ task, messages, tools }: Conversation, at: number): Turn | undefined {
  const message = messages[at];
  if (!message || !isUtterance(message, "user") || message.skipped) return undefined;
  const before = messages.slice(0, at).filter(userSees);
  // A step that was skipped on purpose is one that the user believes to have done.
  const skipped = before.flatMap((earlier) => (earlier.role === "user" && earlier.skipped) || []);
  const text = withoutSignals(message.content);
  const leaves = text !== message.content.trim() && !message.content.includes(SIGNALS.transferred);
  return { text, leaves, before, task, tools: tools.filter((name) => !skipped.includes(name)) };
}

/**
 * The errors in the user's message at `at`. A `detail` may be shown to the user's model, so the rules are given
 * neither later messages, nor the answer key, nor the agent's tool results.
 */
export function slipsIn(conversation: Conversation, at: number): { kind: SlipKind; detail: string }[] {
  const turn = turnAt(conversation, at);
  if (!turn) return [];
  return RULES.flatMap(([kind, rule]) => {
    const detail = rule(turn);
    return detail ? { kind, detail } : [];
  });
}
