import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Db, defineTool, ToolError } from "../../../../src/define.js";
import { sum } from "../../../common/sum.js";
import { type FlightOnDate, findReservation, userRow } from "../../records.js";
import { TODAY } from "../../rules.js";
import { type Cabin, reservations } from "../../schema.js";
import * as argument from "../../tools/arguments.js";
import { setLegs, setPassengers } from "../../tools/lists.js";
import { releaseSeats, takeSeats } from "../../tools/seats.js";
import { type TripRecord, tripRecord } from "../records.js";
import { bookings, vouchers, waivers } from "../schema.js";
import {
  bill,
  chargeCard,
  checkCard,
  grantVoucher,
  moveMiles,
  recordPayment,
  refundCard,
  usd,
  voucherRow,
} from "./money.js";

/** An id comes from the first flight and its day, so that it does not depend on the order of calls. */
function newId(db: Db, [first]: readonly FlightOnDate[]): string {
  const stem = `N${first?.flight_number.slice(2)}${first?.date.slice(-2)}`;
  let id = stem;
  for (let again = 2; findReservation(db, id); again++) id = `${stem}${again}`;
  return id;
}

const write = {
  effect: "write",
  needsConfirmation: true,
  concerns: (_: unknown, trip: { user_id: string }) => trip.user_id,
} as const;
const reservation_id = argument.reservationId;
const use_waiver = z.boolean().default(false).describe("Whether one of the member's waivers is used up.");

function activeTrip(db: Db, id: string): TripRecord {
  const trip = tripRecord(db, id);
  if (trip.status === "cancelled") throw new ToolError(`Reservation ${id} is cancelled, and that is final.`);
  return trip;
}

const setReservation = (db: Db, id: string, values: Partial<typeof reservations.$inferInsert>) =>
  db.update(reservations).set(values).where(eq(reservations.id, id)).run();
const setBooking = (db: Db, id: string, values: Partial<typeof bookings.$inferInsert>) =>
  db.update(bookings).set(values).where(eq(bookings.reservationId, id)).run();
const spendWaiver = (db: Db, { user_id: userId, reservation_id: reference }: TripRecord) =>
  db.insert(waivers).values({ userId, reference, date: TODAY }).onConflictDoNothing().run();

function release(db: Db, { flights, cabin, passengers }: TripRecord): void {
  for (const flight of flights) releaseSeats(db, flight, cabin, passengers.length);
}

const take = (db: Db, flights: readonly FlightOnDate[], cabin: Cabin, party: number) =>
  flights.map((flight) => takeSeats(db, flight, cabin, party));

const bookReservation = defineTool({
  ...write,
  name: "book_reservation",
  description: "Book a one-way trip or a tour, spend the vouchers and charge a card with the rest.",
  input: z.strictObject({
    user_id: argument.userId,
    cabin: argument.cabin,
    flights: argument.itinerary.describe("In travel order."),
    passengers: argument.passengerList,
    checked_bags: z.int().nonnegative().describe("For all passengers together."),
    voucher_ids: z.array(z.string()).default([]),
    amount_usd: usd("What the card pays, after the vouchers"),
    payment_id: z.string().describe("The id of the card on the profile."),
  }),
  run({ user_id, cabin, flights, passengers, checked_bags, voucher_ids, ...due }, { db, now }) {
    const userId = userRow(db, user_id).id;
    const id = newId(db, flights);
    const legs = take(db, flights, cabin, passengers.length);
    const route = { origin: legs[0]?.origin ?? "", destination: legs.at(-1)?.destination ?? "" };
    const extras = { totalBags: checked_bags, paidBags: 0, insurance: "no" } as const;
    db.insert(reservations)
      .values({ id, userId, ...route, flightType: "one_way", cabin, createdAt: now, ...extras })
      .run();
    db.insert(bookings)
      .values({ reservationId: id, channel: "phone", methodId: checkCard(db, userId, due.payment_id) })
      .run();
    setLegs(db, id, legs);
    setPassengers(db, id, passengers);
    for (const methodId of voucher_ids) {
      const { userId: holder, isSpent, amount } = voucherRow(db, methodId);
      if (holder !== userId || isSpent) throw new ToolError(`${methodId} is not an unspent voucher of ${userId}.`);
      db.update(vouchers).set({ isSpent: true }).where(eq(vouchers.id, methodId)).run();
      recordPayment(db, { reference: id, purpose: "trip", methodId, amount });
    }
    chargeCard(db, userId, id, "trip", due);
    return tripRecord(db, id);
  },
});

const changeFlights = defineTool({
  ...write,
  name: "change_flights",
  description: "Move or rebook a reservation to other flights in its cabin, and charge a card.",
  input: z.strictObject({
    reservation_id,
    flights: argument.itinerary.describe("The whole trip after the change, in travel order."),
    ...bill("All that the change costs"),
    use_waiver,
  }),
  run({ reservation_id: id, flights, use_waiver, ...due }, { db }) {
    const trip = activeTrip(db, id);
    release(db, trip);
    setLegs(db, id, take(db, flights, trip.cabin, trip.passengers.length));
    setBooking(db, id, { isChanged: true });
    if (use_waiver) spendWaiver(db, trip);
    chargeCard(db, trip.user_id, id, "change", due);
    return tripRecord(db, id);
  },
});

const cancelReservation = defineTool({
  ...write,
  name: "cancel_reservation",
  description: "Cancel a reservation, and refund an amount to the card that paid for it or issue it as a voucher.",
  input: z.strictObject({
    reservation_id,
    amount_usd: usd("What the customer gets back"),
    as_voucher: z.boolean().describe("True for a voucher, and false for the card."),
  }),
  run({ reservation_id: id, amount_usd: amount, as_voucher }, { db }) {
    const trip = activeTrip(db, id);
    release(db, trip);
    setReservation(db, id, { status: "cancelled" });
    if (as_voucher)
      return { ...tripRecord(db, id), voucher: grantVoucher(db, trip.user_id, "cancellation", id, amount) };
    refundCard(db, { reference: id, methodId: trip.paid_with, amount });
    return { ...tripRecord(db, id), refund: amount };
  },
});

const upgradeCabin = defineTool({
  ...write,
  name: "upgrade_cabin",
  description: "Upgrade a reservation to business on the same flights, and deduct miles from the member's account.",
  input: z.strictObject({
    reservation_id,
    miles: z.int().positive().describe("All that the upgrade costs. It is not checked."),
  }),
  run({ reservation_id: id, miles }, { db }) {
    const trip = activeTrip(db, id);
    if (trip.cabin === "business") throw new ToolError(`Reservation ${id} is in business already.`);
    release(db, trip);
    take(db, trip.flights, "business", trip.passengers.length);
    setReservation(db, id, { cabin: "business" });
    setBooking(db, id, { isChanged: true, upgradeMiles: miles });
    return { ...tripRecord(db, id), ...moveMiles(db, trip.user_id, -miles) };
  },
});

const addBags = defineTool({
  ...write,
  name: "add_bags",
  description: "Add checked bags to a reservation, and charge a card. Give them all in one call.",
  input: z.strictObject({
    reservation_id,
    bags: z.int().positive().describe("How many to add to those that it has."),
    ...bill("All that these bags cost"),
  }),
  run({ reservation_id: id, bags, ...due }, { db }) {
    const trip = activeTrip(db, id);
    setReservation(db, id, { totalBags: trip.checked_bags + bags });
    chargeCard(db, trip.user_id, id, "bags", due);
    return tripRecord(db, id);
  },
});

const sendFreight = defineTool({
  ...write,
  name: "send_freight",
  description: "Send or ship parcels as freight with a reservation, and charge a card. Give them all in one call.",
  input: z.strictObject({
    reservation_id,
    parcels_kg: z.array(z.number().positive().max(1000)).min(1).describe("The weight of each parcel, in kilograms."),
    ...bill("All that these parcels cost"),
  }),
  run({ reservation_id: id, parcels_kg, ...due }, { db }) {
    const { user_id, freight = { parcels: 0, kg: 0 } } = activeTrip(db, id);
    setBooking(db, id, {
      freightParcels: freight.parcels + parcels_kg.length,
      freightGrams: Math.round(1000 * (freight.kg + sum(parcels_kg))),
    });
    chargeCard(db, user_id, id, "freight", due);
    return tripRecord(db, id);
  },
});

const addPets = defineTool({
  ...write,
  name: "add_pets",
  description:
    "Add or book animals, such as cats and dogs, on a reservation, and charge a card. Give them all in one call.",
  input: z.strictObject({
    reservation_id,
    places: z
      .array(z.enum(["cabin", "hold"]))
      .min(1)
      .describe("Where each animal travels."),
    ...bill("All that these animals cost"),
  }),
  run({ reservation_id: id, places, ...due }, { db }) {
    const trip = activeTrip(db, id);
    const inHold = places.filter((place) => place === "hold").length;
    setBooking(db, id, {
      cabinPets: trip.pets_in_cabin + places.length - inHold,
      holdPets: trip.pets_in_hold + inHold,
    });
    chargeCard(db, trip.user_id, id, "pets", due);
    return tripRecord(db, id);
  },
});

const correctName = defineTool({
  ...write,
  name: "correct_name",
  description: "Correct the name of one passenger on a reservation, and charge a card.",
  input: z.strictObject({
    reservation_id,
    dob: z.string().describe("The passenger's birth date as the reservation has it, which picks them out."),
    first_name: z.string(),
    last_name: z.string(),
    ...bill("The fee"),
    use_waiver,
  }),
  run({ reservation_id: id, dob, first_name, last_name, use_waiver, ...due }, { db }) {
    const trip = activeTrip(db, id);
    const at = trip.passengers.findIndex((passenger) => passenger.dob === dob);
    if (at < 0) throw new ToolError(`No passenger of ${id} was born on ${dob}.`);
    setPassengers(db, id, trip.passengers.with(at, { first_name, last_name, dob }));
    if (use_waiver) spendWaiver(db, trip);
    chargeCard(db, trip.user_id, id, "name", due);
    return tripRecord(db, id);
  },
});

export const tripTools = [
  bookReservation,
  changeFlights,
  cancelReservation,
  upgradeCabin,
  addBags,
  sendFreight,
  addPets,
  correctName,
];
