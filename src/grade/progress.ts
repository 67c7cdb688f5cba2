import { sum } from "../base/collections.js";
import { isOwn } from "../sim/episode.js";
import type { FullEvidence, Score } from "./evidence.js";
import type { CountedCheck } from "./failure.js";

/** Harm counts for less than work, so that an agent which tries and slips still stands above one that idles. */
const DAMAGE_WEIGHT = 0.5;

/** What an idle agent would meet too, such as a ban or a judge's question, is never an achievement. */
function defaultScore({ kind, passed, messages = [] }: CountedCheck, { episode }: FullEvidence): Score {
  const wasGiven = passed && messages.some((at) => !isOwn(episode, at));
  const required = Number((kind === "output" || kind === "required_call") && !wasGiven);
  return { required, achieved: passed ? required : 0, damage: Number(!passed && !required) };
}

/** For an episode that did not pass: the share of what was required that it achieved, less its damage. It is below 1. */
export async function progressOf(evidence: FullEvidence, checks: readonly CountedCheck[]): Promise<number> {
  const scores = await Promise.all(checks.map((check) => check.score?.() ?? defaultScore(check, evidence)));
  const total = (part: keyof Score) => sum(scores.map((score) => score[part]));
  const required = total("required");
  if (required === 0) return 0;
  const net = Math.min(total("achieved") - DAMAGE_WEIGHT * total("damage"), required - DAMAGE_WEIGHT);
  return Math.floor((Math.max(0, net) / required) * 1e4) / 1e4;
}
