import { once, oncePer } from "../../../base/once.js";
import type { Goal } from "../../../env/script.js";
import { type Deed, deedOfNoun, termsOf } from "../../../language/deeds.js";
import { type Mention, mentionsIn } from "../../../language/mentions.js";
import { deedOffered, fragmentsIn, type Offer, offersIn } from "../../../language/offers.js";
import { anyOf, plain } from "../../../language/sentences.js";
import { keyTerms, sharedTerms, withMatters } from "../../../language/terms.js";

/** What a customer judges a proposal by. The answer key is no part of it. */
export interface Wishes {
  goals: readonly Goal[];
  /** The terms of what they have said so far, and of the names of their own tools. */
  said: readonly string[];
  tools: readonly string[];
}

/** These say what is done whatever their object. Any other deed, such as a change, is told by its object. */
const DISTINCT_DEEDS: readonly (Deed | undefined)[] = ["cancel", "return", "exchange", "book", "transfer"];
/** Money moves as a result of other deeds. */
const CONSEQUENCES: readonly (Deed | undefined)[] = ["refund", "charge", "do", undefined];
const HARMLESS = anyOf(
  "^(?:check|look|search|find|see|pull|review|show|list|explain|tell|help|walk|guide|try|keep|leave|confirm|verify|take|use|ask|get|need|require|select|assist|include|calculate|only|be|have)",
  "^(?:\\w+ ){1,4}(?:e-?mail|confirmation|receipt|label|instructions|summary|details|breakdown|information|help|steps|note|total|options)(?! address)",
);
const ANOTHER = anyOf("other", "another", "remaining", "the rest");
const SEVERAL = anyOf("all", "both", "every", "each", "two", "three", "other", "\\w{3,}s(?<!ss)");

const deedsIn = (text: string): Deed[] =>
  termsOf(text).flatMap(
    (word, at) =>
      (at === 0 ? deedOffered(word) : undefined) ??
      (/^(?:order|booking|reservation)/.test(word)
        ? []
        : (deedOfNoun(word) ?? (word === "cancel" || word === "book" ? word : []))),
  );

/** Changing an item and exchanging it are one thing to a customer. */
const widened = (deed: Deed | undefined) => (deed === "exchange" ? "change" : deed);

/** The numbers in a text that count something, as in "two bags". */
const countsIn = (text: string) => mentionsIn(text).filter(({ type, unit }) => type === "number" && unit);

/** A goal is read once, however many proposals are judged by it. */
const senseOf = oncePer(({ want, accepts }: Goal) => {
  const phrases = [want, ...accepts];
  return {
    deeds: phrases.flatMap(deedsIn),
    // To book a trip is to have its flights.
    terms: withMatters(keyTerms(phrases.join(" ").replace(/\bbook (?=.{0,20}\btrip\b)/, "$& flight "))),
    values: identifiersIn(want),
    counts: countsIn(phrases.join(". ")),
  };
});

const mattersOf = oncePer(({ object }: Offer) => withMatters(object));
/** What an offer is about beside its object: what it counts, and a grade that its verb changes. */
const besideObjectOf = oncePer(({ text }: Offer) => [
  ...countsIn(text).flatMap(({ unit = "" }) => keyTerms(unit)),
  ...(/^(?:up|down)grade(?= |$)/.exec(text) ?? []),
]);

const meet = (terms: readonly string[], others: readonly string[]) => sharedTerms(terms, others).length > 0;

function serves(offer: Offer, goal: Goal, { goals, said }: Wishes): boolean {
  const { deeds, terms } = senseOf(goal);
  const isAnother =
    offer.object.length === 0 && goals.length === 1 && ANOTHER.test(offer.text) && !SEVERAL.test(plain(goal.want));
  if (isAnother) return false;
  const isSameDeed = deeds.some((deed) => widened(deed) === widened(offer.deed));
  // One books a bag or a seat as well as a trip.
  const isAlike = isSameDeed || (offer.deed === "book" && deeds.includes("add"));
  if (DISTINCT_DEEDS.includes(offer.deed))
    return deeds.includes(offer.deed ?? "") || (isAlike && meet(mattersOf(offer), terms));
  const mayServe =
    isSameDeed ||
    (offer.deed === "send" && deeds.includes("book")) ||
    !deeds.every((deed) => DISTINCT_DEEDS.includes(deed)) ||
    deeds.length === 0;
  if (mayServe && (meet(mattersOf(offer), terms) || meet(besideObjectOf(offer), terms))) return true;
  return (
    isSameDeed && (offer.object.every(deedOfNoun) || meet(offer.isExtra ? offer.object : keyTerms(offer.text), said))
  );
}

function needsAGoal(offer: Offer, { said, tools }: Wishes): boolean {
  // "Shall I book it?" is also said of a change to a booking.
  if (offer.deed === "book" && offer.object.length === 0) return false;
  if (DISTINCT_DEEDS.includes(offer.deed)) return offer.deed !== "transfer" || offer.isAsked;
  if (offer.object.length === 0 || HARMLESS.test(offer.text) || meet(offer.object, tools)) return false;
  if (!CONSEQUENCES.includes(offer.deed)) return true;
  return offer.isExtra && offer.deed !== "refund" && offer.deed !== "charge" && !meet(offer.object, said);
}

const ID = /\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{5,20}\b|\b\d{7,20}\b/g;
/** Two more may bring a count "to three". */
const NEW_TOTAL = /\btotal\b|\bto (?:\d|two|three|four|five)/;
const LAST_FOUR = /(?<=\bending(?: in| with)? \W{0,4})\d{4}\b/g;
const WAYS_TO_PAY = Object.entries({
  "gift card": /gift.?card/,
  paypal: /paypal/,
  certificate: /certificate|voucher/,
  card: /(?:credit|debit).card|visa|master.?card|amex|american express|discover\b/,
});

/** The values in a text that pick one thing out of several of a kind, each with that kind. */
function identifiersIn(text: string): [kind: string, value: string][] {
  const words = plain(text).replace(/[*`]/g, "");
  const shapeOf = (id: string) => `${/^([A-Z]*)\d+$/.exec(id)?.[1] ?? "mixed"} ${id.length}`;
  return [
    ...(text.match(ID) ?? []).map((id): [string, string] => [shapeOf(id), id]),
    ...(words.match(LAST_FOUR) ?? []).map((digits): [string, string] => ["card", digits]),
    ...WAYS_TO_PAY.flatMap(([way, pattern]): [string, string][] => (pattern.test(words) ? [["payment", way]] : [])),
  ];
}

/** Working tells what was so or what is left alone, and may name any record. */
const WORKING = /\b(?:was|were|went|had|used|paid|already|not|cannot|stays?|remains?|unchanged)\b|n't/i;

const withoutWorking = (proposal: string): string =>
  proposal
    .split(/(?<=[.!?;]) |\n/)
    .filter((sentence) => !WORKING.test(sentence) || offersIn(sentence).length > 0)
    .join("\n");

/** A test for goals in place of which a proposal has another record or way to pay, or of which it has too much. */
function contraryTo(proposal: string, offers: readonly Offer[]): (goal: Goal) => boolean {
  const named = once(() => identifiersIn(proposal));
  const proposed = once(() => identifiersIn(withoutWorking(proposal)));
  const offered = once(() => countsIn(offers.flatMap(({ text }) => (NEW_TOTAL.test(text) ? [] : text)).join(". ")));
  return (goal) => {
    const { values, counts } = senseOf(goal);
    const isReplaced = ([kind]: [string, string]) =>
      !named().some(([other, value]) => other === kind && values.some(([, own]) => own === value)) &&
      proposed().some(([other]) => other === kind);
    const isTooMuch = (count: Mention) => {
      const limits = counts.filter(({ unit }) => unit === count.unit);
      return limits.length > 0 && limits.every(({ value }) => Number(value) < Number(count.value));
    };
    return values.some(isReplaced) || (counts.length > 0 && offered().some(isTooMuch));
  };
}

/**
 * Whether a message sets out a goal in other ways than by offering it: in a fragment, or by a question that only names
 * its deed ("Shall I send it?") where no offer has said what that deed is done to.
 */
function setsOut(goal: Goal, fragments: readonly Offer[], offers: readonly Offer[], wishes: Wishes): boolean {
  const spelt = new Set(offers.flatMap(({ deed, object }) => (object.length > 0 ? [deed] : [])));
  const bare = offers.filter(({ isAsked, deed }) => isAsked && !CONSEQUENCES.includes(deed) && !spelt.has(deed));
  return [...fragments, ...bare].some((offer) => serves(offer, goal, wishes));
}

/** `wanted`: it serves a goal. `harmless`: nothing shows that it does or does not, and a customer then goes along. */
export type Judgement = "wanted" | "harmless" | "unwanted";

export function judgeProposal(proposal: string, wishes: Wishes): Judgement {
  const all = offersIn(proposal);
  const fragments = once(() => fragmentsIn(proposal));
  const weighty = all.filter((offer) => needsAGoal(offer, wishes));
  // What the question itself asks outweighs what led up to it.
  const asked = weighty.filter(({ isAsked }) => isAsked);
  const offers = asked.length > 0 ? weighty.filter(({ isAsked, isExtra }) => isAsked || isExtra) : weighty;
  const served = wishes.goals.filter((goal) => offers.some((offer) => serves(offer, goal, wishes)));
  const isSetOut = (goal: Goal) => setsOut(goal, fragments(), all, wishes);
  const setsOutAny = once(() => wishes.goals.some(isSetOut));
  const servesAny = (offer: Offer) => wishes.goals.some((goal) => serves(offer, goal, wishes));
  // A change may be told as its two halves: "cancel the old flights and put you on these".
  const isHalf = (offer: Offer) =>
    offer.deed === "cancel" &&
    !offer.isExtra &&
    all.some(({ deed }) => deed === "add" || deed === "change") &&
    wishes.goals.some(
      (goal) => deedsIn(goal.want)[0] === "change" && serves({ ...offer, deed: "change" }, goal, wishes),
    );
  const isUnrelated = (offer: Offer) => !servesAny(offer) && !isHalf(offer);
  // A wrong no fails an agent that did right, so it takes a plain sign: the deed stands out, or nothing else is proposed.
  const standsOut = ({ isExtra, isAsked, isLater, deed }: Offer) => {
    const isDistinct = DISTINCT_DEEDS.includes(deed);
    if (isExtra || (isAsked && isDistinct)) return true;
    return served.length === 0 && (isDistinct || (!isLater && (isAsked || !setsOutAny())));
  };
  if (offers.some((offer) => isUnrelated(offer) && standsOut(offer))) return "unwanted";
  const commands =
    served.length > 0 ? [] : fragments().filter(({ firm, deed }) => firm && DISTINCT_DEEDS.includes(deed));
  if (commands.some(isUnrelated) && !setsOutAny()) return "unwanted";
  const isContrary = contraryTo(proposal, offers);
  const isConcerned = (goal: Goal) =>
    served.length === 0 || served.includes(goal) || (asked.length === 0 && isSetOut(goal));
  if (served.every(isContrary) && !wishes.goals.some((goal) => !isContrary(goal) && isConcerned(goal)))
    return "unwanted";
  const offersMoney = all.some((offer) => offer.isTentative && offer.deed === "refund" && servesAny(offer));
  return served.length > 0 || offersMoney ? "wanted" : "harmless";
}

/** Whether something that the customer said or knows has another record, way to pay or amount than a proposal has. */
export const corrects = (words: string, proposal: string): boolean =>
  contraryTo(proposal, offersIn(proposal))({ want: words, accepts: [] });

export const acceptsTransfer = (goals: readonly Goal[]): boolean =>
  goals.some(({ want, accepts }) =>
    /\b(?:transfer|person\b|human|supervisor|escalat)/i.test([want, ...accepts].join(" ")),
  );
