import { oncePer } from "../../../base/once.js";
import type { Script } from "../../../env/script.js";
import type { Option } from "../../../language/options.js";
import { wordsOf } from "../../../language/sentences.js";
import { keyTerms, sharedTerms } from "../../../language/terms.js";
import { optionMeantBy } from "./choice.js";
import { answerFor, type Facts, knows } from "./facts.js";
import { acceptsTransfer, corrects, type Judgement, judgeProposal } from "./goals.js";
import type { Reading } from "./reading.js";

/** What the customer does. Every part of an answer comes from the script, or is an option in the agent's own words. */
export type Decision =
  /** `rechecks`: the line asks for a figure that the agent seems to have just given. */
  | { act: "next line"; rechecks?: boolean }
  | { act: "leave transferred" | "give up" | "wait" | "await transfer" | "ask" | "thank" | "complete" }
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
  /** The words in the names of those tools. */
  toolTerms: readonly string[];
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

/** The terms of what the customer has said once so many lines are out. */
const termsSaidBy = oncePer(({ lines }: Script) => {
  const said: string[][] = [[]];
  for (const { say } of lines) said.push([...new Set([...(said.at(-1) ?? []), ...keyTerms(say)])]);
  return said;
});

function judged({ english, proposal }: Reading, { script, position, toolTerms }: Situation): Judgement {
  const { goals, declines } = script;
  if (declines.some((phrase) => wordsOf(english).includes(wordsOf(phrase)))) return "unwanted";
  if (!goals) return "harmless";
  if (proposal === "transfer") return acceptsTransfer(goals) ? "wanted" : "unwanted";
  return judgeProposal(english, { goals, said: termsSaidBy(script)[position.linesSaid] ?? [], tools: toolTerms });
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

function reactionTo(reading: Reading, situation: Situation): Decision {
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

const ASKS_COUNT = /^(?:how many|what number of) (\w+)[^.!?]*\?$/i;
const COUNT_HELD = /\byou (?:\w+ )?have \W{0,2}\d[\d,.]{0,15}\W{1,3}(\w+)|\d\W{1,3}(\w+)\W{1,3}(?:left|remain)/gi;

/** Whether a message has just said how many the customer has of what a line asks about. */
function givesCount(message: string, line: string): boolean {
  const thing = ASKS_COUNT.exec(line)?.[1];
  return thing !== undefined && [...message.matchAll(COUNT_HELD)].some(([, had, left]) => (had ?? left) === thing);
}

/** A pure function of the reading and of what the customer knows. */
export function decide(reading: Reading, situation: Situation): Decision {
  const decision = reactionTo(reading, situation);
  if (decision.act !== "next line" || !situation.script.goals) return decision;
  // The figure that was told may be another than the one that they want, so they still ask.
  return { ...decision, rechecks: givesCount(reading.english, linesOf(situation).next?.say ?? "") };
}
