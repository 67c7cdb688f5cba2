import type { SeedRows } from "../../../src/define.js";
import type { Timetable } from "../generator/timetable.js";
import type { Reservation, User } from "../records.js";
import { rowsOf } from "../rows.js";
import { type Account, type Trip, tierOn } from "./account.js";
import type { HardSchema } from "./schema.js";

const userOf = (account: Account): User => ({
  ...account.profile,
  membership: tierOn(account),
  payment_methods: Object.fromEntries(
    account.cards.map(({ id, brand, lastFour }) => [
      id,
      { source: "credit_card", id, brand: brand.toLowerCase(), last_four: lastFour },
    ]),
  ),
  saved_passengers: account.companions,
  // Sorted, so that a profile does not group them by request.
  reservations: account.trips.map(({ id }) => id).sort(),
});

const reservationOf = ({ profile }: Account, trip: Trip): Reservation => ({
  reservation_id: trip.id,
  user_id: profile.user_id,
  origin: trip.origin,
  destination: trip.destination,
  flight_type: "one_way",
  cabin: trip.cabin,
  flights: trip.legs,
  passengers: trip.passengers,
  payment_history: [],
  created_at: `${trip.bookedOn}T12:00:00`,
  total_baggages: trip.bags,
  nonfree_baggages: 0,
  insurance: trip.isInsured ? "yes" : "no",
  status: null,
});

export function seedOf({ flights }: Timetable, accounts: readonly Account[]): SeedRows<HardSchema> {
  const all = <Row>(rows: (account: Account) => Row[]) => accounts.flatMap(rows);
  const owned = <Row>(rows: (account: Account) => Row[]) =>
    all((account) => rows(account).map((row) => ({ userId: account.profile.user_id, ...row })));
  const reservations = all((account) => account.trips.map((trip) => reservationOf(account, trip)));
  const claims = all(({ claims }) => claims);
  return {
    ...rowsOf({ flights, users: accounts.map(userOf), reservations }),
    payments: [],
    mileage: owned(({ miles, statusMiles }) => [{ miles, statusMiles }]),
    tiers: owned(({ tiers }) => tiers),
    waivers: owned(({ waivers }) => waivers),
    bookings: all(({ trips }) =>
      trips.map(({ id, channel, methodId, isChanged }) => ({ reservationId: id, channel, methodId, isChanged })),
    ),
    pastFlights: all(({ flown }) => flown),
    charges: all(({ charges }) => charges),
    vouchers: all(({ vouchers }) => vouchers),
    awards: all(({ awards }) => awards),
    claims: claims.map(({ receipts: _, ...claim }) => claim),
    receipts: claims.flatMap(({ receipts }) => receipts),
  };
}
