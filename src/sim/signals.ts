import type { Protocol } from "../env/dataset.js";
import { isUtterance, type Message } from "../env/message.js";
import type { Claim } from "./episode.js";

/** What a user writes to end the conversation. */
export const SIGNALS = {
  transferred: "###TRANSFER###",
  out_of_scope: "###OUT-OF-SCOPE###",
  gave_up: "###GIVE-UP###",
  goal_met: "###STOP###",
} as const satisfies Record<Claim, string>;

const CLAIMS = Object.keys(SIGNALS) as Claim[];

/** The claim in a text message. τ²-bench has no signal for giving up. */
export function claimIn(message: Message | undefined, protocol: Protocol): Claim | undefined {
  if (!message || !isUtterance(message) || !message.content.includes("###")) return undefined;
  const { content } = message;
  return CLAIMS.find((claim) => content.includes(SIGNALS[claim]) && (claim !== "gave_up" || protocol !== "tau2"));
}

export function withoutSignals(text: string): string {
  return CLAIMS.reduce((rest, claim) => rest.replaceAll(SIGNALS[claim], ""), text).trim();
}
