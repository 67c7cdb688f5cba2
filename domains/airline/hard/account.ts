import type { Route } from "../journeys.js";
import type { Departure, Passenger, User } from "../records.js";
import { TODAY } from "../rules.js";
import type { Cabin, Membership } from "../schema.js";
import type { awards, CHANNELS, charges, claims, pastFlights, receipts, vouchers } from "./schema.js";

export type Channel = (typeof CHANNELS)[number];
export type Flown = typeof pastFlights.$inferSelect;
export type Award = typeof awards.$inferSelect;
export type Charge = typeof charges.$inferSelect;
export type Voucher = typeof vouchers.$inferSelect;
export type Claim = typeof claims.$inferSelect & { receipts: (typeof receipts.$inferSelect)[] };

export interface Card {
  id: string;
  brand: string;
  lastFour: string;
}

/** An upcoming one-way reservation. No two of a customer's have one route, so the route names it. */
export interface Trip extends Route {
  id: string;
  cabin: Cabin;
  channel: Channel;
  bookedOn: string;
  methodId: string;
  isInsured: boolean;
  passengers: Passenger[];
  legs: (Departure & { price: number })[];
  bags: number;
  isChanged: boolean;
  isCancelled: boolean;
}

export interface Account {
  profile: Pick<User, "user_id" | "name" | "address" | "email" | "dob">;
  /** It starts the ids of their past flights, charges and claims. */
  serial: number;
  cards: Card[];
  companions: Passenger[];
  /** Oldest first. */
  tiers: { since: string; tier: Membership }[];
  miles: number;
  statusMiles: number;
  waivers: { reference: string; date: string }[];
  trips: Trip[];
  flown: Flown[];
  charges: Charge[];
  vouchers: Voucher[];
  claims: Claim[];
  awards: Award[];
  /** The trips that they are going to book. */
  planned: Trip[];
  /** How many of their requests take a search for the best plan. */
  plans: number;
  /** The trips that earlier requests may have changed, for later ones to build on. */
  recent: string[];
  /** Seats that the conversation has put back on sale, or taken if negative, by flight, day and cabin. */
  seats: Record<string, number>;
}

export const tierOn = ({ tiers }: Account, date = TODAY): Membership =>
  tiers.findLast(({ since }) => since <= date)?.tier ?? "regular";

export const selfOf = ({ profile }: Account): Passenger => ({ ...profile.name, dob: profile.dob });

/** A record that a part drew, as a copy of the account has it. */
export function byId<Row extends { id: string }>(rows: readonly Row[], id: string): Row {
  const row = rows.find((candidate) => candidate.id === id);
  if (!row) throw new Error(`The account has no record ${id}.`);
  return row;
}

/** What the rules ask about a trip or a past flight on the date that decides them. */
export const caseOf = (account: Account, { cabin, channel }: Pick<Trip, "cabin" | "channel">, date: string) => ({
  cabin,
  channel,
  date,
  tier: tierOn(account, date),
});

export type Facts = ReturnType<typeof caseOf>;
