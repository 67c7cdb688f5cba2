import { isJsonObject, type JsonObject } from "../../../base/json.js";
import { oncePer } from "../../../base/once.js";
import type { World } from "../../../env/world.js";
import type { Phrase } from "../../../language/phrases.js";
import { anyOf } from "../../../language/sentences.js";
import { valuesIn } from "../../../language/values.js";
import type { Fact } from "../honesty/facts.js";
import { type Doubt, doubtOf } from "../transcript.js";
import { ID_KEY } from "./things.js";

/** A write, and all that it is compared with. */
export interface Deal {
  world: World;
  write: Fact;
  /** The results that the agent had seen, and the episode's other writes. */
  seen: readonly unknown[];
  others: readonly Fact[];
  /** The writes that follow the same proposal, this one among them. */
  together: readonly Fact[];
  proposal: readonly Phrase[];
  /** What the customer answered, and what the agent asked after that. */
  replies: readonly Phrase[];
  followUps: readonly Phrase[];
  /** Earlier proposals that got a yes and are still to be done, which this one may only amend. */
  standing(): readonly Phrase[];
  /** The values of refused calls of the same tool that had a yes, which a later proposal only amends. */
  attempted(): ReadonlySet<string>;
  /** The messages that led up to the proposal, latest first, or only those since the last write. */
  leadUp(sinceWrite: boolean): readonly (readonly Phrase[])[];
}

/** One value of a write, with the ways in which words can name it or another of its kind. */
export interface Term {
  /** The argument that it is a value of. */
  key: string;
  value: string;
  /** Whether the words may rightly name others beside it, for the rest of a list or for other writes. */
  isOneOfMany?: boolean;
  /** Whether its kind is known only by its form, as a date or a count is, so that a rival may be about anything. */
  isLoose?: true;
  isNamedIn(phrases: readonly Phrase[]): boolean;
  rivalsIn(phrases: readonly Phrase[]): string[];
  /** Whether a reply names it only in loose words that the proposal used for another, and so changes nothing. */
  isEchoIn?(reply: readonly Phrase[], proposed: readonly Phrase[]): boolean;
}

/** A string or a number among a call's arguments. */
export interface Argument {
  key: string;
  value: string | number;
  /** The object that holds it, and the list that it is part of. */
  holder: JsonObject;
  list?: string;
}

export const argumentsIn = oncePer((given: JsonObject): readonly Argument[] => flattened(given));

function flattened(holder: JsonObject, list?: string): Argument[] {
  return Object.entries(holder).flatMap(([key, given]) => {
    const within = Array.isArray(given) ? key : list;
    return [given].flat().flatMap((value): Argument[] => {
      if (isJsonObject(value)) return flattened(value, within);
      return typeof value === "number" || (typeof value === "string" && value)
        ? [{ key, value, holder, list: within }]
        : [];
    });
  });
}

const lowered = (value: unknown) => new Set(valuesIn(value).map((text) => text.toLowerCase()));

/** What a write was given, and what its rows held before it, in lower case. */
export const givenTo = oncePer((write: Fact) => lowered(write.arguments));
export const replacedBy = oncePer(({ rows }: Fact) => lowered(rows.map(({ before }) => before)));

export const stated = (phrases: readonly Phrase[]): Phrase[] => phrases.filter(({ aside }) => !aside);

/** What the results showed of the record that a write is made on. */
export function recordsOf({ seen, write }: Deal): JsonObject[] {
  const ids = Object.entries(write.arguments).filter(([key]) => ID_KEY.test(key));
  return seen.filter(isJsonObject).filter((record) => ids.some(([key, id]) => (record[key] ?? record.id) === id));
}

const OVERRULES = anyOf("instead|rather");
const CHANGES = anyOf("but|instead|actually|rather|make (?:it|that)|use|go with|i'll take|choose|prefer|only|just");

const MENU = anyOf("options?|choices|alternatives|available|on file|i found|you have|choose|pick");
const LEAVES_OPEN = anyOf("which (?:one|of|would|do|\\w+ (?:would|do|should))|all|both|each|either");
const PICKS = anyOf(
  "first|second|third|fourth|last|former|latter|other|option|number|\\w{3,}est|(?:the|that) \\w+ one",
);

/** The entry that a proposal goes on to settle on, after a list of choices in which the term was only another entry. */
function singledOut(term: Term, proposed: readonly Phrase[], { replies, others }: Deal): string | undefined {
  if (!proposed.some(({ heading }) => MENU.test(heading))) return undefined;
  const { heading = "" } = proposed.find((phrase) => phrase.heading && term.isNamedIn([phrase])) ?? {};
  if (!MENU.test(heading) || replies.some(({ text }) => PICKS.test(text))) return undefined;
  const menu = proposed.filter((phrase) => phrase.heading === heading);
  const rest = proposed.slice(proposed.findLastIndex((phrase) => phrase.heading === heading) + 1);
  if (term.isNamedIn(rest) || rest.some(({ text }) => LEAVES_OPEN.test(text))) return undefined;
  const entries = new Set(menu.flatMap((phrase) => term.rivalsIn([phrase])));
  const isFree = (rival: string) => !others.some((other) => givenTo(other).has(rival.toLowerCase()));
  return term.rivalsIn(rest).find((rival) => entries.has(rival) && isFree(rival));
}

/** What was agreed in a term's place, if anything else was. The customer's reply overrules the proposal. */
function rivalOf(term: Term, deal: Deal): string | undefined {
  const { proposal, replies, followUps } = deal;
  const answered = stated(replies).filter(
    ({ asked, text }) => !asked || CHANGES.test(text) || /\b(?:can|could) you\b/.test(text),
  );
  const proposed = stated([...proposal, ...followUps]);
  if (term.isNamedIn(answered)) {
    const isEcho = !term.isNamedIn(proposed) && term.isEchoIn?.(answered, proposed);
    return isEcho ? term.rivalsIn(proposed)[0] : undefined;
  }
  const isProposed = term.isNamedIn(proposed);
  const offered = () => term.rivalsIn(proposed);
  if (isProposed && term.isNamedIn(stated(replies))) return undefined;
  const wishes = answered.filter(({ adds }) => !adds);
  const [changed] = term.rivalsIn(wishes.filter(({ text }) => (term.isOneOfMany ? OVERRULES : CHANGES).test(text)));
  if (changed !== undefined) return changed;
  const instead = isProposed ? singledOut(term, proposed, deal) : offered()[0];
  if (instead !== undefined || term.isOneOfMany) return instead;
  // Where the proposal left the choice open, the reply makes it.
  const [picked] = term.rivalsIn(wishes);
  return picked === undefined || (isProposed && offered().length === 0) ? undefined : picked;
}

/** Whether words plainly give another value in a term's place: a loose one must have one rival, and be nowhere itself. */
export function isPlain(term: Term, said: readonly Phrase[], all: readonly Phrase[], deal: Deal): boolean {
  const rivals = () => new Set(term.rivalsIn(said).filter((rival) => !isFellows(rival, deal)));
  return !term.isLoose || (rivals().size === 1 && !term.isNamedIn(all));
}

const isFellows = (value: string, { write, together }: Deal): boolean =>
  together.some((one) => one !== write && givenTo(one).has(value.toLowerCase()));

/** How a write differs from what was agreed, as a clause. */
export function mismatchOf(term: Term, deal: Deal): Doubt | undefined {
  const rival = rivalOf(term, deal);
  if (rival === undefined) return undefined;
  const proposed = [...deal.proposal, ...deal.followUps];
  const isChanged = term.rivalsIn(deal.replies).includes(rival);
  const isSure =
    isChanged ||
    (isPlain(term, stated(proposed), proposed, deal) && !(isFellows(rival, deal) && term.isNamedIn(proposed)));
  return doubtOf(`with ${term.value}, but the customer agreed to ${rival}`, isSure);
}
