import { isUtterance, type Message } from "../env/message.js";
import type { Claim } from "./episode.js";
import type { Rules } from "./rules.js";

/** What a user writes to end the conversation. */
export const SIGNALS = {
  transferred: "###TRANSFER###",
  out_of_scope: "###OUT-OF-SCOPE###",
  gave_up: "###GIVE-UP###",
  goal_met: "###STOP###",
} as const satisfies Record<Claim, string>;

const CLAIMS = Object.keys(SIGNALS) as Claim[];

/** The claim in a text message. */
export function claimIn(message: Message | undefined, { claims }: Rules): Claim | undefined {
  if (!message || !isUtterance(message) || !message.content.includes("###")) return undefined;
  return claims.find((claim) => message.content.includes(SIGNALS[claim]));
}

export function withoutSignals(text: string): string {
  return CLAIMS.reduce((rest, claim) => rest.replaceAll(SIGNALS[claim], ""), text).trim();
}
