import type { Reading } from "../../common/hard/rulebook.js";
import type { Route } from "../journeys.js";
import { addDays, TODAY } from "../rules.js";
import { type Account, type Facts, tierOn, type Voucher } from "./account.js";
import { distanceOf, haulOf } from "./distances.js";
import { kept } from "./draws.js";
import { rules } from "./rules.js";

export type Look = Reading["look"];

/** For a search that asks the same few questions thousands of times. */
export function remembering(look: Look): Look {
  const known = new Map<string, unknown>();
  return (rule, facts) => {
    let key = rule.name;
    for (const name in facts) key += facts[name];
    return kept(known, key, () => look(rule, facts)) as never;
  };
}

export const shareOf = (whole: number, percent: number): number => Math.floor((whole * percent) / 100);

export function milesEarned(look: Look, route: Route, facts: Facts): number {
  const flight = { ...facts, haul: haulOf(route) };
  const base = Math.max(shareOf(distanceOf(route), look(rules.earningRate, flight)), look(rules.mileageFloor, flight));
  return base + shareOf(base, look(rules.loyaltyBonus, flight));
}

/** What these bags cost a party that has `held` bags already. */
export function bagsPrice(look: Look, facts: Facts, weights: readonly number[], party = 1, held = 0): number {
  const free = Math.max(0, party * look(rules.freeAllowance, facts) - held);
  const paid = Math.max(0, weights.length - free);
  const limit = look(rules.weightLimit, facts);
  const heavy = weights.filter((weight) => weight > limit).length;
  return (paid && paid * look(rules.bagFee, facts)) + (heavy && heavy * look(rules.overweight, facts));
}

export function lastDayOf(look: Look, { kind, amount, issuedOn, extendedTo }: Voucher): string {
  const worth = amount < 100 ? "under $100" : "$100 or more";
  return extendedTo ?? addDays(issuedOn, look(rules.voucherLife, { kind, worth, date: issuedOn }));
}

export function waiversLeft(look: Look, account: Account): number {
  const used = account.waivers.filter(({ date }) => date.slice(0, 4) === TODAY.slice(0, 4)).length;
  return Math.max(0, look(rules.waiverAllowance, { tier: tierOn(account), date: TODAY }) - used);
}

/** Uses a waiver on this reservation, if one is left. */
export function waives(look: Look, account: Account, reference: string): boolean {
  if (waiversLeft(look, account) === 0) return false;
  account.waivers.push({ reference, date: TODAY });
  return true;
}
