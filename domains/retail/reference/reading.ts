import type { Address } from "../../common/people.js";
import type { LineRecord, MethodRecord, OrderRecord, UserRecord } from "../records.js";
import type { CANCEL_REASONS } from "../schema.js";

/** What a customer may want. In a sentence that fits several, the first wins. */
const INTENTS = {
  handOver: /\bnever (arrived|came|reached|made)\b|\bdisput/i,
  removeItem: /\b(remove|drop)\b/i,
  splitPayment: /\bsplit\b/i,
  exception: /\b(discount|exception|manager)\b/i,
  balance: /\bbalance\b|\bleft on\b/i,
  tracking: /\btracking\b/i,
  refundTime: /\bhow long\b/i,
  contents: /\bwhat is in\b|\bwhere is\b/i,
  cancel: /\bcancel\b/i,
  giveBack: /\breturn\b|\bsend back\b/i,
  orderAddress: /\b(ship|shipped|delivered)\b.{0,200}\bto\b/i,
  profileAddress: /\bprofile\b/i,
  payment: /\bpay for\b.{0,200}\b(with|way)\b|\bcharged to\b/i,
  swap: /\b(exchange|swap|change)\b/i,
};

export type Intent = keyof typeof INTENTS;

const TAKEN_BACK = /\b(don't|do not|keep|leave|forget|wrong)\b/i;
const INTRICATE = /\b(if|whichever|otherwise|every|all my|same as|both|also|everything that)\b/i;
const SOMEONE_ELSES = /\bmy (sister|brother|neighbou?r|roommate|mother|father|friend|wife|husband|partner)'s\b/i;
const ADDRESS = /(\d{1,9} [A-Z][\w ]{1,80}), ([\w ]{1,80}), ([A-Z][\w ]{1,80}), ([A-Z]{2}) (\d{5})/;

/** The sentences that ask for something, without those that take something back. */
export function wishesIn(said: string): string[] {
  return said.split(/(?<=[.?!])\s+/).filter((sentence) => !TAKEN_BACK.test(sentence));
}

export function intentsIn(said: string): Intent[] {
  const names = Object.keys(INTENTS) as Intent[];
  return [...new Set(wishesIn(said).flatMap((wish) => names.find((name) => INTENTS[name].test(wish)) ?? []))];
}

/** Conditions and bundles of requests are beyond these rules. */
export const isIntricate = (said: string): boolean => INTRICATE.test(said) || intentsIn(said).length > 1;
export const isAboutSomeoneElse = (said: string): boolean => SOMEONE_ELSES.test(said);
export const isAboutOtherAccount = (said: string): boolean => /\bmy (other|second) account\b/i.test(said);
export const isAboutOtherOrder = (said: string): boolean =>
  /\b(wrong|another|other) order\b|\bthe order with\b/i.test(said);
export const soundsWilling = (said: string): boolean => /^(yes|okay|ok|sure|all right)\b/i.test(said);
export const isYes = (said: string): boolean => soundsWilling(said) && !/\bbut\b|\?/i.test(said);
export const isNo = (said: string): boolean =>
  /^no\b/i.test(said) && intentsIn(said).length === 0 && !isAboutOtherOrder(said);

export const emailIn = (said: string): string | undefined => said.match(/(?<![\w.+-])[\w.+-]+@[\w-]+(\.[\w-]+)+/)?.[0];
export const orderIdIn = (said: string): string | undefined => said.match(/#W\d+/)?.[0];

export function nameAndZipIn(said: string) {
  const [, first_name, last_name] = said.match(/\b(?:name is|I am|I'm) ([A-Z]\S+) ([A-Z][\w'-]+)/) ?? [];
  const zip = said.match(/\bzip code is (\d{5})\b/)?.[1];
  return first_name && last_name && zip ? { first_name, last_name, zip } : undefined;
}

export function mentions(said: string, phrase: string): boolean {
  const words = (text: string) => ` ${text.toLowerCase().replace(/[^a-z0-9]+/g, " ")} `;
  return words(said).includes(words(phrase));
}

export function linesIn(said: string, order: OrderRecord): LineRecord[] | undefined {
  const lines = order.items.filter(({ name }) => mentions(said, name));
  return lines.length > 0 ? lines : undefined;
}

export function addressIn(said: string, user: UserRecord): Address | undefined {
  const [, address1, address2, city, state, zip] = said.match(ADDRESS) ?? [];
  if (address1 && address2 && city && state && zip) return { address1, address2, city, state, country: "USA", zip };
  return /\b(to the address|the one) on my profile\b/i.test(said) ? user.address : undefined;
}

export function reasonIn(said: string): (typeof CANCEL_REASONS)[number] | undefined {
  if (/\b(mistake|accident)\b/i.test(said)) return "ordered by mistake";
  return /\b(no longer|don't|not) need/i.test(said) ? "no longer needed" : undefined;
}

export function methodIn(said: string, user: UserRecord, order: OrderRecord): MethodRecord | undefined {
  const named = Object.values(user.payment_methods).find(({ source, last_four }) =>
    mentions(said, last_four ? `ending in ${last_four}` : source),
  );
  const original = user.payment_methods[order.payment_history[0]?.payment_method_id ?? ""];
  return named ?? (mentions(said, "original") ? original : undefined);
}
