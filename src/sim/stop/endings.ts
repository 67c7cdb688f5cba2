import { isUtterance } from "../../env/message.js";
import { asksForConfirmation } from "../../language/agent-speech.js";
import { readAssent } from "../../language/assent.js";
import { backstop } from "../caps.js";
import { type Claim, type Episode, isOwn, ownMessages, type Stop } from "../episode.js";
import type { PreparedTask } from "../prepared-task.js";
import { claimIn, withoutSignals } from "../signals.js";
import { exchangesIn } from "../unmet/exchanges.js";
import { takesLeave, unmetRequests } from "../unmet/index.js";
import { restates } from "./likeness.js";
import { repetitionIn } from "./loops.js";
import { finalRefusal } from "./refusal.js";

const LABELS: Record<Claim, Pick<Stop, "reason" | "detail">> = {
  goal_met: { reason: "goal_met", detail: "The customer said that the goal was met." },
  transferred: { reason: "agent_cannot_help", detail: "The customer was handed to a person." },
  gave_up: { reason: "user_gave_up", detail: "The customer gave up." },
  out_of_scope: { reason: "user_gave_up", detail: "The customer's scenario gave them no way to go on." },
};

/** A customer who leaves a request unmet for this many replies is not going to meet it. */
const MOST_UNMET = 4;
const STUCK = {
  reason: "user_gave_up",
  detail: "The customer did not meet a request, and the agent could only repeat itself.",
  decidedBy: "rules",
} as const;

const GUARD_GAVE_UP = {
  reason: "user_gave_up",
  detail: "The guard rejected every draft of the customer's reply.",
  decidedBy: "rules",
} as const;

/** A customer who says goodbye after a hand-over or a refusal is leaving, and not satisfied. */
export function labelOf(
  prepared: PreparedTask,
  episode: Episode,
  claim: NonNullable<Stop["claim"]>,
): Pick<Stop, "reason" | "detail"> {
  const handedOff = ownMessages(episode).some(
    (message) =>
      message.role === "tool" && !message.error && prepared.dataset.world.tool(message.name)?.effect === "handoff",
  );
  if (handedOff) return LABELS.transferred;
  if (claim.by === "agent") return { reason: "goal_met", detail: "The agent said that the ticket was done." };
  const wasRefused = claim.says === "goal_met" && finalRefusal(prepared, episode) !== undefined;
  return wasRefused
    ? { reason: "agent_cannot_help", detail: "The customer left after a refusal." }
    : LABELS[claim.says];
}

function claimedStop(prepared: PreparedTask, episode: Episode, claim: NonNullable<Stop["claim"]>): Stop {
  return { ...labelOf(prepared, episode, claim), decidedBy: claim.by, outcome: "graded", claim };
}

/** Whether the customer's parting message also answers a proposal, so that the agent still has something to do. */
function confirmsWhileLeaving({ messages }: Episode, at: number): boolean {
  const words = withoutSignals(messages[at]?.content ?? "");
  if (!words) return false;
  const proposal = messages.findLast((message, before) => before < at && isUtterance(message, "agent"));
  return readAssent(words) === "yes" || asksForConfirmation(proposal?.content ?? "");
}

/** The ending that a party has asked for, if the conversation has come to it. */
export function naturalEnding(prepared: PreparedTask, episode: Episode): Stop | undefined {
  const { messages } = episode;
  const { rules, mode } = prepared;
  const last = messages.at(-1);
  if (!last || !isOwn(episode, messages.length - 1) || !isUtterance(last)) return undefined;
  if (!mode.hasCustomer) {
    return claimIn(last, rules) && claimedStop(prepared, episode, { by: "agent", says: "goal_met" });
  }
  if (prepared.task.singleReply && last.role === "agent") {
    return { reason: "goal_met", detail: "The task asks for a single reply.", decidedBy: "rules", outcome: "graded" };
  }
  const at = messages.findLastIndex((message) => isUtterance(message, "user"));
  const says = isOwn(episode, at) ? claimIn(messages[at], rules) : undefined;
  if (!says) return undefined;
  if (last.guardGaveUp) return { ...GUARD_GAVE_UP, outcome: "graded", claim: { by: "user", says } };
  const agentHasLastTurn = last.role === "user" && rules.lastTurnAfterYes && confirmsWhileLeaving(episode, at);
  return agentHasLastTurn ? undefined : claimedStop(prepared, episode, { by: "user", says });
}

/** Whether the agent's message at `at` repeats a request that the customer had not met by then, or takes leave over it. */
function repeatsUnmet(prepared: PreparedTask, episode: Episode, at: number): boolean {
  const again = episode.messages[at];
  if (!again || !isUtterance(again)) return false;
  const unmet = unmetRequests(prepared, { ...episode, messages: episode.messages.slice(0, at) });
  return unmet.length > 0 && (takesLeave(again.content) || unmet.some(({ request }) => restates(again, request)));
}

/** The label of a loop, if there is one, and where the agent last had to repeat itself. */
function loopIn(prepared: PreparedTask | undefined, episode: Episode) {
  const isForced = prepared && ((at: number) => repeatsUnmet(prepared, episode, at));
  const { loop, excusedAt } = repetitionIn(episode.messages, episode.inherited, isForced);
  const label: Omit<Stop, "outcome"> | undefined = loop && {
    reason: "agent_looped",
    detail: loop.detail,
    decidedBy: "rules",
    loop: { from: loop.from, at: loop.at },
  };
  return { label, forcedAt: excusedAt };
}

/** Whether the latest exchanges, in which the agent had to repeat itself, have all left one request unmet. */
function isStuck(prepared: PreparedTask, episode: Episode, forcedAt: number): boolean {
  const last = episode.messages.at(-1);
  const since = exchangesIn(episode, MOST_UNMET).at(-MOST_UNMET)?.at;
  if (since === undefined || forcedAt < since || !last || !isUtterance(last)) return false;
  return unmetRequests(prepared, episode).some(({ at }) => at <= since);
}

/** The same ending, labelled `agent_looped` if the agent looped on the way to it. */
export function namingLoop(prepared: PreparedTask | undefined, episode: Episode, stop: Stop): Stop {
  return { ...stop, ...loopIn(prepared, episode).label };
}

/** The ending, once the rules have had their say on any loop. */
export function withLoop(prepared: PreparedTask, episode: Episode, stop: Stop | undefined): Stop | undefined {
  if (!prepared.rules.loopsFail) return stop && namingLoop(prepared, episode, stop);
  const { label, forcedAt } = loopIn(prepared, episode);
  if (label) return { ...label, outcome: "failed", claim: stop?.claim };
  if (stop || forcedAt === undefined) return stop;
  return isStuck(prepared, episode, forcedAt) ? { ...STUCK, outcome: "failed" } : undefined;
}

/** A stored ending, without the label of a loop that the customer forced. What it means for the verdict stays. */
export function withoutForcedLoop(prepared: PreparedTask, episode: Episode, stop: Stop): Stop {
  if (stop.reason !== "agent_looped" || stop.decidedBy !== "rules") return stop;
  const { label, forcedAt } = loopIn(prepared, episode);
  if (label || forcedAt === undefined) return stop;
  const { loop: _, ...rest } = stop;
  const ending = stop.budget ? backstop(stop.budget, STUCK.detail) : naturalEnding(prepared, episode);
  return { ...rest, ...(ending ?? STUCK), outcome: stop.outcome };
}
