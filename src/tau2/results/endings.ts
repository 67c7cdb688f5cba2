import type { Stop } from "../../sim/episode.js";

const claimed = (by: "user" | "agent") => ({ reason: "goal_met", decidedBy: by, outcome: "graded" }) as const;
const limit = (budget: Stop["budget"]) =>
  ({ reason: "backstop", decidedBy: "budget", outcome: "failed", budget }) as const;
const fault = (party: Stop["party"]) => ({ reason: "error", decidedBy: "rules", outcome: "failed", party }) as const;

/** An imported episode cannot be extended, so a limit fails it instead of pausing it. */
const STOPS = {
  user_stop: { ...claimed("user"), detail: "The customer ended the conversation." },
  agent_stop: { ...claimed("agent"), detail: "The agent ended the conversation." },
  max_steps: { ...limit("maxSteps"), detail: "The recorded run reached its step limit." },
  too_many_errors: { ...limit("maxErrors"), detail: "The recorded run reached its limit of failed tool calls." },
  timeout: { ...limit("maxSeconds"), detail: "The recorded run reached its time limit." },
  agent_error: { ...fault("agent"), detail: "The agent broke the conversation protocol." },
  user_error: { ...fault("user"), detail: "The simulated customer broke the conversation protocol." },
  context_window_exceeded: { ...fault("agent"), detail: "The conversation outgrew the model's context window." },
  unexpected_error: { ...fault("harness"), detail: "The recorded run ended in an error." },
  infrastructure_error: { ...fault("harness"), outcome: "lost", detail: "The recorded run could not finish this." },
} as const satisfies Record<string, Stop>;

export type TerminationReason = keyof typeof STOPS;
export const TERMINATION_REASONS = Object.keys(STOPS) as TerminationReason[];

export const stopFor = (reason: TerminationReason): Stop => STOPS[reason];

/** The nearest of τ²-bench's reasons that has the same effect on the reward. */
export function terminationOf({ outcome, claim, decidedBy, budget, party }: Stop): TerminationReason {
  if (outcome === "lost") return "infrastructure_error";
  if (outcome === "graded") return (claim?.by ?? decidedBy) === "agent" ? "agent_stop" : "user_stop";
  if (budget === "maxErrors") return "too_many_errors";
  if (budget === "maxSeconds") return "timeout";
  if (budget || outcome === "paused") return "max_steps";
  return party === "user" ? "user_error" : party === "harness" ? "unexpected_error" : "agent_error";
}
