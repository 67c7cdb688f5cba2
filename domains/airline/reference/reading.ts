import { CITIES } from "../airports.js";
import type { Passenger } from "../records.js";
import { TODAY } from "../rules.js";
import { CABINS, type Cabin } from "../schema.js";
import { cabinName, NUMBER_WORDS } from "../words.js";

/** Earlier entries win: a booking mentions bags, and a claim for compensation may mention cancelling. */
const TOPICS = [
  ["compensation", /\bcompensat/i],
  ["total paid", /\bhow much have I paid\b/i],
  ["total charged", /\bhow much did\b.{0,200}\bchanges\b/i],
  ["booking", /\b(?:to|please) book\b/i],
  ["cancellation", /\bcancel\b/i],
  ["insurance", /\b(?:add|buy)\b.{0,200}\binsurance\b/i],
  ["removal", /\bremove\b/i],
  ["destination", /\bdestination\b/i],
  ["passenger", /\b(?:replace|last name|birth date)\b/i],
  ["bags", /\bbags?\b/i],
  ["flights", /\b(?:move|reschedule)\b/i],
  ["cabin", /\b(?:upgrade|downgrade|in (?:business|economy))\b/i],
  ["details", /\blook up\b/i],
] as const;

export type Topic = (typeof TOPICS)[number][0];

export function topicOf(text: string): Topic | undefined {
  return TOPICS.find(([, pattern]) => pattern.test(text))?.[0];
}

/** A user id that the speaker calls their own, or gives on its own. */
export function ownUserIdIn(text: string): string | undefined {
  return /(?:^|\b(?:my (?:\w+ )?(?:user )?id is|it'?s) )([a-z]+(?:_[a-z]+)+_\d+)\b/i.exec(text)?.[1];
}

export function reservationIdIn(text: string): string | undefined {
  return /\b(?:(?<=reservation )|(?=[A-Z]*\d))[A-Z\d]{6}\b/.exec(text)?.[0];
}

/** The patterns below capture the value that they are named for, wherever they are put in a larger one. */
export const CITY = `(${Object.values(CITIES).join("|")})`;
export const DAY = "([A-Z][a-z]+ \\d\\d?(?:, \\d{4})?)";
export const COUNT = `(\\d+|${NUMBER_WORDS.join("|")})`;
export const CABIN = `(${CABINS.map(cabinName).join("|")})`;
export const NAME = "([A-Z][a-z]+ [A-Z][a-z]+)";

/** What a pattern captures in the text. Empty when it does not match. */
export function captured(text: string, pattern: string): (string | undefined)[] {
  return new RegExp(pattern).exec(text)?.slice(1) ?? [];
}

export function toAirport(city: string | undefined): string | undefined {
  return Object.keys(CITIES).find((airport) => CITIES[airport] === city);
}

export function toCabin(name: string | undefined): Cabin | undefined {
  return CABINS.find((cabin) => cabinName(cabin) === name);
}

export function toCount(word: string): number {
  return NUMBER_WORDS.includes(word) ? NUMBER_WORDS.indexOf(word) : Number(word);
}

/** A day without a year is in this one. */
export function toDate(day: string | undefined): string | undefined {
  if (day === undefined) return undefined;
  const time = Date.parse(`${day.includes(",") ? day : `${day}, ${TODAY.slice(0, 4)}`} UTC`);
  return Number.isNaN(time) ? undefined : new Date(time).toISOString().slice(0, 10);
}

export function spendingLimitIn(text: string): number {
  const [limit] = captured(text, "(?:at most|no more than) \\$([\\d,]+)");
  return limit === undefined ? Number.POSITIVE_INFINITY : Number(limit.replaceAll(",", ""));
}

export function passengerNamed(name: string, dob: string): Passenger {
  const [first_name = "", last_name = ""] = name.split(" ");
  return { first_name, last_name, dob };
}
