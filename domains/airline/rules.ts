import { sum } from "../common/sum.js";
import { CABINS, type Cabin, MEMBERSHIPS, type Membership } from "./schema.js";

export const TODAY = "2024-05-15";
export const NOW = `${TODAY}T15:00:00`;

export const BAG_FEE = 50;
export const INSURANCE_FEE = 30;
/** A certificate's value for each passenger, by the status of the flight. */
export const COMPENSATION = { cancelled: 100, delayed: 50 };

const HOUR_MS = 3_600_000;

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * 24 * HOUR_MS).toISOString().slice(0, 10);
}

export function hoursAgo(hours: number): string {
  return new Date(Date.parse(`${NOW}Z`) - hours * HOUR_MS).toISOString().slice(0, 19);
}

/** What one passenger pays for these legs. */
export function fareOf(legs: readonly { price: number }[]): number {
  return sum(legs.map(({ price }) => price));
}

export function totalOf(payments: readonly { amount: number }[]): number {
  return sum(payments.map(({ amount }) => amount));
}

/** How many of a party's bags are not free. Each step up in membership or cabin frees one more for each passenger. */
export function paidBags(bags: number, party: number, membership: Membership, cabin: Cabin): number {
  return Math.max(0, bags - party * (MEMBERSHIPS.indexOf(membership) + CABINS.indexOf(cabin)));
}
