import type { Random } from "../../../src/define.js";
import type { Scene } from "../../common/hard/part.js";
import { addDays, TODAY } from "../rules.js";
import { CABINS, MEMBERSHIPS } from "../schema.js";
import { type Account, type Charge, caseOf, type Facts, type Flown } from "./account.js";
import { HEAVIEST_BAG } from "./charter.js";
import { chance, daysAgo, scaled, times } from "./draws.js";
import { networkOf } from "./network.js";
import { bagsPrice, milesEarned } from "./prices.js";
import { CHANNELS } from "./schema.js";

const DAYS = 118;

/** The customer's flights of this year. The first part that needs them draws them, with nothing wrong. */
export function historyOf(account: Account, scene: Scene): Flown[] {
  if (account.flown.length > 0) return account.flown;
  const { random, book } = scene;
  const { peek } = book.reading();
  const days = random.shuffle(times(DAYS, (back) => addDays(TODAY, -2 - back))).slice(0, scaled(scene, 8, 56));
  account.flown = days.sort().map((date, at) => {
    const { origin, destination } = random.pick(networkOf(scene).timetable.flights);
    const flight = { origin, destination, cabin: random.pick(CABINS), channel: random.pick(CHANNELS) };
    return {
      id: `FL${account.serial}${at + 10}`,
      userId: account.profile.user_id,
      date,
      ...flight,
      due: 5 * random.int(8 * 12, 18 * 12),
      late: random.int(-15, 14),
      cause: null,
      bags: "",
      milesPosted: milesEarned(peek, flight, caseOf(account, flight, date)),
      milesAdded: 0,
    };
  });
  return account.flown;
}

export const weightsOf = ({ bags }: Flown): number[] => bags.split(" ").map(Number);

export function addCharge(
  account: Account,
  random: Random,
  flight: Flown,
  entry: Pick<Charge, "kind" | "seat" | "date" | "amount">,
) {
  const own = account.charges.filter(({ flightId }) => flightId === flight.id);
  const id = `CH${flight.id.slice(2)}${Math.max(0, ...own.map((charge) => Number(charge.id.at(-1)))) + 1}`;
  const charge = {
    id,
    userId: flight.userId,
    flightId: flight.id,
    methodId: random.pick(account.cards).id,
    refunded: 0,
    ...entry,
  };
  account.charges.push(charge);
  return charge;
}

/** Gives a flight checked bags, rightly charged, unless it has some. */
export function checkBags(account: Account, { random, book }: Scene, flight: Flown): void {
  if (flight.bags) return;
  flight.bags = times(random.int(1, 4), () => random.int(14, HEAVIEST_BAG - 3)).join(" ");
  const amount = bagsPrice(book.reading().peek, caseOf(account, flight, flight.date), weightsOf(flight));
  if (amount > 0) addCharge(account, random, flight, { kind: "bags", seat: null, date: flight.date, amount });
}

/** A row of an audit. Its errors are counted against the customer: one below zero is in their favour. */
export interface Entry {
  facts: Facts;
  /** The error of a clerk who took the row to have these facts. */
  errorWith(facts: Facts): number;
  record(error: number, mended: number): void;
}

/**
 * Makes many rows wrong, some for the customer and some against, and puts a few right again. Each error comes from the
 * wrong date or tier, so that the same slip hides it, and the records are no check on an agent's own figures.
 */
export function plantErrors({ random }: Scene, entries: readonly Entry[]): void {
  for (const { facts, errorWith, record } of entries) {
    const slip = () => (chance(random, 0.6) ? { date: daysAgo(random, 1, 130) } : { tier: random.pick(MEMBERSHIPS) });
    const error = errorWith({ ...facts, ...slip() }) || errorWith({ ...facts, ...slip(), ...slip() });
    const isMended = error > 0 && chance(random, 0.25);
    record(error, isMended ? random.pick([error, random.int(0, error - 1)]) : 0);
  }
}
