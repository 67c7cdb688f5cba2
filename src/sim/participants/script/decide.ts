import type { Script } from "../../../env/script.js";
import type { Option } from "../../../language/options.js";
import { keyTerms, sharedTerms } from "../../../language/terms.js";
import { optionMeantBy } from "./choice.js";
import { answerFor, type Facts, knows } from "./facts.js";
import { acceptsTransfer, corrects, judgeProposal } from "./goals.js";
import { holdsAny, type Reading } from "./reading.js";

/** What the customer does. Every part of an answer comes from the script, or is an option in the agent's own words. */
export type Decision =
  | { act: "next line" | "leave transferred" | "give up" | "wait" | "await transfer" | "ask" | "thank" | "complete" }
  | {
      act: "answer";
      verdict?: "yes" | "no";
      pick?: Option;
      /** Names of facts, known or not. */
      facts: string[];
      /** Says the present line again: by itself, or as all that they know. */
      restates?: "line" | "all I know";
      /** The sentence of the present line that a proposal got wrong. */
      correction?: string;
      /** Adds that there is no more to the request. */
      completes?: boolean;
    };

/** The customer's place in the script. It travels in each reply's memo, and the first release wrote only its two numbers. */
export type Position = {
  linesSaid: number;
  /** Turns in a row that got nowhere. */
  fruitless: number;
  /** The present line has been agreed to, refused, answered or acted on. */
  dealtWith?: boolean;
  agreed?: boolean;
  last?: Decision["act"] | "restate";
};

/** All that a decision rests on beside the reading. */
export interface Situation {
  script: Script;
  position: Position;
  facts: Facts;
  /** The agent said the very same thing last time. */
  isRepeat: boolean;
  /** The customer has just used their own tools. */
  hasActed: boolean;
  toolNames: string;
}

const WHAT_NOW = /\bto (?:proceed|continue|do)\b/;
const WHAT_FOR =
  /\bwhat(?:'s| is| seems| would| do| are| exactly)\b.{0,40}\b(?:problem|issue|wrong|going on|happening|need|like|want|up)\b|\bhow (?:would )?you(?:'d| would)? (?:like|want)|\bwhat (?:\w+ )?changes?\b/;
/** A question that names no subject can only be about the present line. */
const WHICH = /^which(?: ones?)?\?/;
/** A line that only declines leaves the agent nothing to deal with. */
const TURNS_DOWN = /^(?:no|never mind|forget it)\b[^?]*$/i;
/** A line that ends by asking to be told something, as against "Could you refund it?" */
const ASKS_TO_KNOW = /(?:^|[.!?] )(?!(?:and )?(?:can|could|would|will) you (?!tell|say|explain|let me))[^.!?]+\?$/i;
const NEXT = { act: "next line" } as const;

const linesOf = ({ script, position }: Situation) => ({
  current: script.lines[position.linesSaid - 1],
  next: script.lines[position.linesSaid],
});

function judged(
  { english, proposal }: Reading,
  { script, position, toolNames }: Situation,
): ReturnType<typeof judgeProposal> {
  const { goals, declines, lines } = script;
  if (holdsAny(english, declines)) return "unwanted";
  if (!goals) return "harmless";
  if (proposal === "transfer") return acceptsTransfer(goals) ? "wanted" : "unwanted";
  const known = lines
    .slice(0, position.linesSaid)
    .map(({ say }) => say)
    .join(" ");
  return judgeProposal(english, { goals, known }, toolNames);
}

/** A fact that was asked for decides alone. Failing one, any fact does, then the present line, then a sole goal. */
function choose(
  { options, facts: asked, unclear }: Reading,
  situation: Situation,
): { pick: Option; facts: string[] } | undefined {
  const { facts, script } = situation;
  const known = asked.filter((name) => knows(facts, name));
  const others = known.length === 0 || unclear?.includes(" or ") ? Object.keys(facts) : [];
  for (const name of options.length === 0 ? [] : [...known, ...others]) {
    const pick = optionMeantBy(answerFor(facts, name) ?? "", options);
    if (pick) return { pick, facts: [...new Set([name, ...asked])] };
  }
  if (known.length > 0 || options.length === 0) return undefined;
  const wishes = [
    linesOf(situation).current?.say ?? "",
    ...(script.goals?.length === 1 ? script.goals : []).map(({ want }) => want),
  ];
  const pick = wishes.map((words) => optionMeantBy(words, options)).find(Boolean);
  return pick && { pick, facts: [] };
}

function onProposal(reading: Reading, situation: Situation): Decision {
  const { next } = linesOf(situation);
  // Accepting a transfer would leave the remaining lines unsaid.
  if (next && (next.on === "confirmation" || reading.proposal === "transfer")) return NEXT;
  if (judged(reading, situation) !== "unwanted")
    return { act: "answer", verdict: "yes", facts: reading.facts, ...choose(reading, situation) };
  // In "Would you like insurance? If not, shall I book?", a no would be taken for the booking.
  if (reading.facts.some((name) => /^no\b/i.test(answerFor(situation.facts, name) ?? "")))
    return { act: "answer", facts: reading.facts };
  return { act: "answer", verdict: "no", facts: [], ...correctionOf(reading, situation) };
}

/** A customer who says no puts right the detail that was wrong, from their line or else from their facts. */
function correctionOf({ english }: Reading, situation: Situation): { correction?: string; facts?: string[] } {
  const { facts, script } = situation;
  if (!script.goals) return {};
  const sentences = linesOf(situation).current?.say.split(/(?<=[.!?]) /) ?? [];
  const correction = sentences.find((sentence) => corrects(sentence, english));
  if (correction) return { correction };
  return { facts: Object.keys(facts).filter((name) => corrects(answerFor(facts, name) ?? "", english)) };
}

function onQuestion(reading: Reading, situation: Situation): Decision | undefined {
  const { facts, unclear, refuses } = reading;
  const chosen = choose(reading, situation);
  const completes = reading.asksForMore && linesOf(situation).next?.on !== "confirmation";
  if (chosen) return { act: "answer", ...chosen, completes, restates: chosen.facts.length === 0 ? "line" : undefined };
  if (facts.length > 0)
    return { act: "answer", facts, completes, restates: WHICH.test(unclear ?? "") ? "line" : undefined };
  if (unclear === undefined) return undefined;
  // A request that was refused has been dealt with, and asking again would only be refused again.
  if (refuses && (situation.position.fruitless > 0 || WHAT_NOW.test(unclear))) return NEXT;
  const line = linesOf(situation).current?.say ?? "";
  const subject = [unclear, ...reading.options.map(({ said, meaning }) => meaning ?? said)].join(" ");
  const isAboutLine =
    WHAT_FOR.test(unclear) || WHICH.test(unclear) || sharedTerms(keyTerms(subject), keyTerms(line)).length > 0;
  return { act: "answer", facts: [], completes, restates: isAboutLine ? "line" : "all I know" };
}

/** The agent asks for nothing. The customer goes on only on a sign that the present line is settled, and leaves on a second. */
function onStatement(reading: Reading, situation: Situation): Decision {
  const { script, position, isRepeat } = situation;
  const { last, agreed } = position;
  const { current, next } = linesOf(situation);
  const { asksForMore, asksHowToHelp, closes, waits, pending, handover, done, reports, refuses } = reading;
  // An agent who closes on a protest stands by the refusal.
  const needsNothing = TURNS_DOWN.test(current?.say ?? "") || (closes && current?.on === "refusal");
  const isDealtWith = position.dealtWith || reports || refuses || needsNothing;
  // What is announced does not happen once the customer has gone, and a later line must be said before a transfer.
  if (pending && (closes || asksForMore) && !(next && (pending === "transfer" || next.on === "confirmation")))
    return { act: last === "complete" ? "wait" : "complete" };
  if (last === "await transfer") return { act: "leave transferred" };
  if (pending === "transfer" && asksForMore) return NEXT;
  if (handover && !next) return { act: "await transfer" };
  if (asksForMore && next?.on !== "confirmation" && last !== "complete" && !(agreed && reports))
    return { act: "complete" };
  if (
    reading.proposal === "offer" &&
    !position.dealtWith &&
    !refuses &&
    !isRepeat &&
    judged(reading, situation) === "wanted"
  )
    return onProposal(reading, situation);
  if (asksHowToHelp && !agreed && !refuses && last !== "restate") return { act: "answer", facts: [], restates: "line" };
  if (closes || asksHowToHelp || asksForMore) {
    if (isDealtWith || !script.goals) return NEXT;
    return last !== "restate" ? { act: "answer", facts: [], restates: "line" } : next ? NEXT : { act: "give up" };
  }
  if (isRepeat) return next || isDealtWith ? NEXT : { act: "give up" };
  if ((waits || (agreed && pending === "deed")) && !handover) return { act: "wait" };
  if ((last === "ask" || last === "thank") && isDealtWith) return NEXT;
  const isAnswered = reports && (agreed || current?.on === "refusal" || ASKS_TO_KNOW.test(current?.say ?? ""));
  if (!(done || refuses || handover || isAnswered || needsNothing)) return { act: "ask" };
  // An agent may have more to do after a report, which it cannot do once the customer has hung up.
  return next || !script.goals ? NEXT : { act: "thank" };
}

/** Beside what their own tools showed, the customer answers whatever else was asked. */
function afterActing(reading: Reading, situation: Situation, facts: string[]): Decision {
  if (reading.proposal !== "action") return { act: "answer", facts };
  const judgement = judged(reading, situation);
  if (reading.checks && judgement !== "wanted") return { act: "answer", facts };
  return { act: "answer", facts, verdict: judgement === "unwanted" ? "no" : "yes" };
}

/** A pure function of the reading and of what the customer knows. */
export function decide(reading: Reading, situation: Situation): Decision {
  const { proposal, handover, refuses } = reading;
  const known = reading.facts.filter((name) => knows(situation.facts, name));
  const isProposal = proposal === "action" || proposal === "transfer";
  if (handover === "done" && known.length === 0 && !isProposal) return { act: "leave transferred" };
  if (situation.hasActed) return afterActing(reading, situation, known);
  // "I can't go on without your email" refuses nothing yet.
  if (refuses && known.length === 0 && linesOf(situation).next?.on === "refusal") return NEXT;
  if (isProposal) return onProposal(reading, situation);
  return onQuestion(reading, situation) ?? onStatement(reading, situation);
}
