import type { Clause } from "./clauses.js";
import { mayHoldMoney } from "./figures.js";
import { amountsOf, type Mention } from "./mentions.js";
import { MEANS } from "./payment-methods.js";
import { anyOf } from "./sentences.js";

/** Back to the customer, or taken from them. */
export type Way = "refund" | "charge";

/** That money moves: how much, or by what means, or both. */
export interface MoneyClaim {
  way: Way | undefined;
  amount: number | undefined;
  /** How far the amount is meant: as the whole, roughly, for one of several things, or for each of them. */
  share: "whole" | "rough" | "part" | "each";
  /** The words that name the payment method. */
  method: string | undefined;
  /** `done` says that it has moved, `past` that it did at some time, and `due` that it does or will.
   * `paid` only says by what means a record is paid for, now or since long. */
  told: "done" | "past" | "due" | "paid";
  about: string;
}

export const BACK = anyOf(
  "refund(?:s|ed|ing)?|reimburse(?:d|ment)?|credited|repaid|credit(?! card| limit|_)|compensation",
  "back (?:to|on|onto|in|into)|(?:get|getting|receive|have|see|sent|put|given|paid|money) (?:\\S+ ){0,3}back|returned (?:\\S+ )?to (?:your|the)",
);
const TAKEN = anyOf("charged?|billed|debited|deducted|paid|payment of|collected|cost you|taken from");
const MOVED = anyOf("difference|certificate|voucher|added|applied|sent|issued|goes|went|go|way");
/** Words before an amount which show that it is not what moved. */
const NOT_MOVED =
  /\b(?:balance(?! due)|priced?|prices|(?<!the |a |additional |extra |(?:for|at) an? \w+ )costs?|fares?|worth|limit|value|valued|originally|original (?:\w+ )?(?:amount|total|payment)|new total|remaining|leaving|bringing|minus|less|than|up to|of (?:the|your))(?: (?:is|was|of|now|at|to|will|be|total))*\W*$|\b(?:from|the original|your original)\W*$/;
const NOT_MOVED_AFTER = /^\S+ (?:remaining|left|balance|per (?:gb|month)|a month)|^\S+\/[a-z]/;
const ROUGH = /(?:\b(?:about|around|approximately|approx\.?|roughly|nearly|almost|over|under)|~) ?$/;
const TOWARDS =
  /\b(?:to|onto|on|into|via|using|with|from|through|by|as|charged|credited|billed|refunded|method:?) (?=((?:\S+ ?){1,9}))/g;
const END_OF_METHOD = /\b(?:and|instead|rather|not|within|for|since|because|which|as|to|from|with)\b|[,;]/;
const LONG_AGO = anyOf("originally|previously|initially|earlier|at the time|when you|had (?:already |once )?been");
const PAID_BY = anyOf(
  "(?:paid|covered|settled)(?: for| in full| entirely| fully)? (?:with|by|using|from|via|through|on)|(?:i|we)(?:'ve| have)? used",
  "(?:went|put \\S+(?: \\S+)?) on|came (?:from|out of|off)|payment(?: method)?(?: used)?(?=:)",
);
const IN_BRACKETS = /\([^()]*$/;

const MOVES = new RegExp([BACK, TAKEN, MOVED].map(({ source }) => source).join("|"));

/** A claim needs an amount or a means of payment, and a word for what happens to it. */
export const speaksOfMoney = (text: string): boolean =>
  (mayHoldMoney(text) || MEANS.test(text)) && (MOVES.test(text) || PAID_BY.test(text));

function methodIn({ text, active, before }: Pick<Clause, "text" | "active" | "before">): string | undefined {
  for (const [, following = ""] of text.matchAll(TOWARDS)) {
    const [phrase = ""] = following.split(END_OF_METHOD);
    if (MEANS.test(phrase)) return phrase;
  }
  // "Your Visa has been charged".
  const subject = /^\W*(?:and )?(?:your|the) ((?:\S+ ){1,7}?)(?:has|was|will|is)\b/.exec(before)?.[1];
  return !active && subject && MEANS.test(subject) && !/certificate|voucher|balance/.test(subject)
    ? subject
    : undefined;
}

const leadOf = ({ sentence, at }: Mention) => sentence.slice(Math.max(0, at - 80), at);

/** The amount that moves: the first that is no price, balance or aside, or the result of a sum that is worked out. */
function sumIn(text: string): Mention | undefined {
  const sums = amountsOf({ sentence: text, lower: text, listed: false, guessed: false }).filter((sum) => {
    const isOther = NOT_MOVED.test(leadOf(sum)) || NOT_MOVED_AFTER.test(sum.sentence.slice(sum.at));
    return !sum.negated && !isOther;
  });
  const outside = sums.filter((sum) => !IN_BRACKETS.test(leadOf(sum)));
  if (text.includes("=") && outside.length > 1) return outside.at(-1);
  return (
    outside[0] ?? sums.find((sum) => /^[^$€£]*\($|\([^()$€£]*(?:refund|charge|payment)[^()$€£]*$/.test(leadOf(sum)))
  );
}

function wayIn(said: string): Way | undefined {
  // A remark with no sum of its own, such as "(one charge)", says what the money is for.
  const text = said.replace(/\([^()$€£]{0,80}\)/g, "");
  const [isBack, isTaken] = [BACK.test(text), TAKEN.test(text.replace(/\b(?:you|originally) paid|paid back/g, ""))];
  return isBack === isTaken ? undefined : isBack ? "refund" : "charge";
}

function toldBy({ text, form, before }: Clause, way: Way | undefined): MoneyClaim["told"] {
  if (LONG_AGO.test(text) || (!way && /\b(?:was|were)\b/.test(text))) return "past";
  // "Was charged" may as well tell of the purchase, so it is no surer than a promise.
  const isRefunded =
    way === "refund" &&
    ((form === "so" && /\b(?:was|were)\b/.test(before)) || /(?<!'ll |will |can |to )\b(?:put|gave)\b/.test(text));
  return form === "done" || isRefunded ? "done" : "due";
}

/** The means in "the fare was covered by your voucher". */
function paidClaimsOf({ text, form }: Clause): MoneyClaim[] {
  const found = PAID_BY.exec(text);
  if (!found || form === "will" || LONG_AGO.test(text) || BACK.test(text)) return [];
  const [method = ""] = text.slice(found.index + found[0].length).split(END_OF_METHOD);
  return MEANS.test(method)
    ? [{ way: "charge", amount: undefined, share: "whole", method, told: "paid", about: text }]
    : [];
}

/** What is due, or was paid, is a claim only in a report. Elsewhere money must be said to have moved. */
export function moneyClaimsOf(clause: Clause, mayBeReport: boolean): MoneyClaim[] {
  const { asserted, text } = clause;
  if (!asserted || !(mayBeReport || toldBy(clause, "refund") === "done") || !speaksOfMoney(text)) return [];
  return [...sumClaimsOf(clause), ...paidClaimsOf(clause)];
}

/** One claim for each sum that a clause says has moved. Sums joined by "and" are told in the same way. */
function sumClaimsOf(clause: Clause): MoneyClaim[] {
  const { text, form } = clause;
  if (!MOVES.test(text)) return [];
  const way = wayIn(text);
  // What the customer once paid is a fact of the record, and no deed.
  if (form !== "done" && way !== "refund" && /\bpaid\b/.test(text) && !/\bcharge/.test(text)) return [];
  const told = toldBy(clause, way);
  const parts = text.split(/,? (?:and|plus) (?=(?:[a-z]+ ){0,3}[$€£])/);
  return parts.flatMap((part, at): MoneyClaim[] => {
    // A verb reaches the sums that follow it, and not those before it.
    const its = parts.length > 1 ? (wayIn(part) ?? (at > 0 ? way : undefined)) : way;
    const sum = sumIn(part);
    const method = methodIn({ ...clause, text: part });
    if (!sum && !(method && its)) return [];
    const isRough = sum && ROUGH.test(leadOf(sum));
    const isPart =
      parts.length > 1 ||
      /\b(?:for (?!you\b)|portion|of which|including|includes)/.test(part.replace(/\bfor an? \w+ of/, ""));
    const share = /\b(?:each|per|apiece)\b/.test(part) ? "each" : isRough ? "rough" : isPart ? "part" : "whole";
    const amount = sum && Math.abs(Number(sum.value));
    return [{ way: its, amount, share, method, told, about: text }];
  });
}
