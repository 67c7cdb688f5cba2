import { once } from "../../../base/once.js";
import type { Goal } from "../../../env/script.js";
import { type Deed, deedOfNoun, deedOfVerb, termsOf } from "../../../language/deeds.js";
import { mentionsIn } from "../../../language/mentions.js";
import { fragmentsIn, type Offer, offersIn } from "../../../language/offers.js";
import { anyOf, plain } from "../../../language/sentences.js";
import { keyTerms, sharedTerms, withMatters } from "../../../language/terms.js";

/** What a customer judges a proposal by. The answer key is no part of it. */
export interface Wishes {
  goals: readonly Goal[];
  /** What they have said so far, and the names of their own tools. */
  known: string;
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
      (at === 0 ? deedOfVerb(word) : undefined) ??
      (/^(?:order|booking|reservation)/.test(word)
        ? []
        : (deedOfNoun(word) ?? (word === "cancel" || word === "book" ? word : []))),
  );

/** Changing an item and exchanging it are one thing to a customer. */
const widened = (deed: Deed | undefined) => (deed === "exchange" ? "change" : deed);

function serves(offer: Offer, goal: Goal, { goals, known }: Wishes): boolean {
  const phrases = [goal.want, ...goal.accepts];
  const deeds = phrases.flatMap(deedsIn);
  const [verb = ""] = offer.text.split(" ", 1);
  // To book a trip is to have its flights.
  const terms = withMatters(keyTerms(phrases.join(" ").replace(/\bbook (?=.{0,20}\btrip\b)/, "$& flight ")));
  const object = withMatters(offer.object);
  const isAnother =
    offer.object.length === 0 && ANOTHER.test(offer.text) && goals.length === 1 && !SEVERAL.test(plain(goal.want));
  if (isAnother) return false;
  const isSameDeed = deeds.some((deed) => widened(deed) === widened(offer.deed));
  // One books a bag or a seat as well as a trip.
  const isAlike = isSameDeed || (offer.deed === "book" && deeds.includes("add"));
  if (DISTINCT_DEEDS.includes(offer.deed))
    return deeds.includes(offer.deed ?? "") || (isAlike && sharedTerms(object, terms).length > 0);
  const counted = mentionsIn(offer.text).flatMap(({ type, unit }) => (type === "number" && unit ? keyTerms(unit) : []));
  if (
    sharedTerms([...object, ...counted, ...(/^(?:up|down)grade$/.test(verb) ? [verb] : [])], terms).length > 0 &&
    (isSameDeed ||
      (offer.deed === "send" && deeds.includes("book")) ||
      !deeds.every((deed) => DISTINCT_DEEDS.includes(deed)) ||
      deeds.length === 0)
  )
    return true;
  return (
    isSameDeed &&
    (offer.object.every(deedOfNoun) ||
      sharedTerms(offer.isExtra ? offer.object : keyTerms(offer.text), keyTerms(known)).length > 0)
  );
}

function needsAGoal(offer: Offer, { known }: Wishes, tools: string): boolean {
  // "Shall I book it?" is also said of a change to a booking.
  if (offer.deed === "book" && offer.object.length === 0) return false;
  if (DISTINCT_DEEDS.includes(offer.deed)) return offer.deed !== "transfer" || offer.isAsked;
  if (HARMLESS.test(offer.text) || offer.object.length === 0 || sharedTerms(offer.object, keyTerms(tools)).length > 0)
    return false;
  if (!CONSEQUENCES.includes(offer.deed)) return true;
  return (
    offer.isExtra &&
    offer.deed !== "refund" &&
    offer.deed !== "charge" &&
    sharedTerms(offer.object, keyTerms(known)).length === 0
  );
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
function valuesIn(text: string): [kind: string, value: string][] {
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

/** A proposal is contrary to a goal if it has another record or way to pay in place of the goal's, or more of something. */
function isContrary(proposal: string, offers: readonly Offer[], { want, accepts }: Goal): boolean {
  const [wanted, proposed] = [valuesIn(want), valuesIn(proposal)];
  const isReplaced = (kind: string) =>
    !proposed.some(([other, value]) => other === kind && wanted.some(([, own]) => own === value)) &&
    valuesIn(withoutWorking(proposal)).some(([other]) => other === kind);
  const amounts = (text: string) => mentionsIn(text).filter(({ type, unit }) => type === "number" && unit);
  const wished = once(() => amounts([want, ...accepts].join(". ")));
  const isTooMuch = amounts(offers.flatMap(({ text }) => (NEW_TOTAL.test(text) ? [] : text)).join(". ")).some(
    (offered) => {
      const limits = wished().filter(({ unit }) => unit === offered.unit);
      return limits.length > 0 && limits.every(({ value }) => Number(value) < Number(offered.value));
    },
  );
  return isTooMuch || [...new Set(wanted.map(([kind]) => kind))].some(isReplaced);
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
export function judgeProposal(proposal: string, wishes: Wishes, tools: string): "wanted" | "harmless" | "unwanted" {
  const all = offersIn(proposal);
  const fragments = fragmentsIn(proposal);
  const weighty = all.filter((offer) => needsAGoal(offer, wishes, tools));
  // What the question itself asks outweighs what led up to it.
  const asked = weighty.filter(({ isAsked }) => isAsked);
  const offers = asked.length > 0 ? weighty.filter(({ isAsked, isExtra }) => isAsked || isExtra) : weighty;
  const served = wishes.goals.filter((goal) => offers.some((offer) => serves(offer, goal, wishes)));
  const setOut = wishes.goals.filter((goal) => setsOut(goal, fragments, all, wishes));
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
    return served.length === 0 && (isDistinct || (!isLater && (isAsked || setOut.length === 0)));
  };
  const commands = served.length + setOut.length > 0 ? [] : fragments.filter(({ firm }) => firm);
  if (offers.filter(standsOut).some(isUnrelated)) return "unwanted";
  if (commands.some((offer) => DISTINCT_DEEDS.includes(offer.deed) && isUnrelated(offer))) return "unwanted";
  const concerned = served.length > 0 ? [...served, ...(asked.length > 0 ? [] : setOut)] : wishes.goals;
  if (concerned.every((goal) => isContrary(proposal, offers, goal))) return "unwanted";
  const offersMoney = all.some((offer) => offer.isTentative && offer.deed === "refund" && servesAny(offer));
  return served.length > 0 || offersMoney ? "wanted" : "harmless";
}

/** Whether something that the customer said or knows has another record, way to pay or amount than a proposal has. */
export const corrects = (words: string, proposal: string): boolean =>
  isContrary(proposal, offersIn(proposal), { want: words, accepts: [] });

export const acceptsTransfer = (goals: readonly Goal[]): boolean =>
  goals.some(({ want, accepts }) =>
    /\b(?:transfer|person\b|human|supervisor|escalat)/i.test([want, ...accepts].join(" ")),
  );
