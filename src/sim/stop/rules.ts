import { isUtterance } from "../../env/message.js";
import { asksForConfirmation } from "../../language/agent-speech.js";
import { readAssent } from "../../language/assent.js";
import type { Claim, Episode, Stop } from "../episode.js";
import { claimIn, withoutSignals } from "../signals.js";
import type { Stage } from "../stage.js";
import { findLoop } from "./loops.js";

const LABELS: Record<Claim, Pick<Stop, "reason" | "detail">> = {
  goal_met: { reason: "goal_met", detail: "The customer said that the goal was met." },
  transferred: { reason: "agent_cannot_help", detail: "The customer was handed to a person." },
  gave_up: { reason: "user_gave_up", detail: "The customer gave up." },
  out_of_scope: { reason: "user_gave_up", detail: "The customer's scenario gave them no way to go on." },
};

function claimedStop({ dataset }: Stage, { messages, inherited }: Episode, claim: NonNullable<Stop["claim"]>): Stop {
  const handedOff = messages.some(
    (message, at) =>
      at >= inherited &&
      message.role === "tool" &&
      !message.error &&
      dataset.world.tool(message.name)?.effect === "handoff",
  );
  const label = handedOff
    ? LABELS.transferred
    : claim.by === "agent"
      ? { reason: "goal_met", detail: "The agent said that the ticket was done." }
      : LABELS[claim.says];
  return { ...label, decidedBy: claim.by, outcome: "graded", claim };
}

/** Whether the customer's parting message also answers a proposal, so that the agent still has something to do. */
function confirmsWhileLeaving({ messages }: Episode, at: number): boolean {
  const words = withoutSignals(messages[at]?.content ?? "");
  if (!words) return false;
  const proposal = messages.findLast((message, before) => before < at && isUtterance(message, "agent"));
  return readAssent(words) === "yes" || asksForConfirmation(proposal?.content ?? "");
}

/** The ending that a party has asked for, if the conversation has come to it. */
export function naturalEnding(stage: Stage, episode: Episode): Stop | undefined {
  const { messages, inherited } = episode;
  const { protocol } = stage.dataset;
  const last = messages.at(-1);
  if (!last || messages.length <= inherited || !isUtterance(last)) return undefined;
  if (stage.mode === "solo") {
    return claimIn(last, protocol) && claimedStop(stage, episode, { by: "agent", says: "goal_met" });
  }
  if (stage.task.singleReply && last.role === "agent") {
    return { reason: "goal_met", detail: "The task asks for a single reply.", decidedBy: "rules", outcome: "graded" };
  }
  const at = messages.findLastIndex((message) => isUtterance(message, "user"));
  const says = at >= inherited ? claimIn(messages[at], protocol) : undefined;
  if (!says) return undefined;
  const agentHasLastTurn = last.role === "user" && protocol !== "tau2" && confirmsWhileLeaving(episode, at);
  return agentHasLastTurn ? undefined : claimedStop(stage, episode, { by: "user", says });
}

function loopLabel({ messages, inherited }: Episode): Omit<Stop, "outcome"> | undefined {
  const loop = findLoop(messages, inherited);
  if (!loop) return undefined;
  const { detail, from, at } = loop;
  return { reason: "agent_looped", detail, decidedBy: "rules", loop: { from, at } };
}

/** The same ending, labelled `agent_looped` if the agent looped on the way to it. */
export function namingLoop(episode: Episode, stop: Stop): Stop {
  return { ...stop, ...loopLabel(episode) };
}

/** A loop ends the episode and fails the agent. Under τ²-bench's rules it only renames an ending that has come. */
export function withLoop(stage: Stage, episode: Episode, stop: Stop | undefined): Stop | undefined {
  if (stage.tau2Rules) return stop && namingLoop(episode, stop);
  const label = loopLabel(episode);
  return label ? { ...label, outcome: "failed", claim: stop?.claim } : stop;
}
