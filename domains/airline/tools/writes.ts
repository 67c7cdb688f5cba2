import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, defineTool, prepared, ToolError } from "../../../src/define.js";
import { fareDifference } from "../journeys.js";
import { findReservation, paymentMethodsOf, type Reservation, reservationRecord, userRow } from "../records.js";
import { BAG_FEE, fareOf, INSURANCE_FEE, totalOf } from "../rules.js";
import { FLIGHT_TYPES, INSURANCE, paymentMethods, reservations } from "../schema.js";
import * as argument from "./arguments.js";
import { setLegs, setPassengers } from "./lists.js";
import { collect, recordPayments, settle } from "./money.js";
import { releaseSeats, takeSeats } from "./seats.js";

// τ²-bench's ids for new records. Its transcripts go on to use them, so a replay needs the same ones.
const NEW_RESERVATION_IDS = ["HATHAT", "HATHAU", "HATHAV"];
const NEW_CERTIFICATE_IDS = ["certificate_3221322", "certificate_3221323", "certificate_3221324"];

const slot = sql.placeholder;
const insertReservation = prepared((db) =>
  db
    .insert(reservations)
    .values({
      id: slot("id"),
      userId: slot("user_id"),
      origin: slot("origin"),
      destination: slot("destination"),
      flightType: slot("flight_type"),
      cabin: slot("cabin"),
      createdAt: slot("now"),
      totalBags: slot("total_baggages"),
      paidBags: slot("nonfree_baggages"),
      insurance: slot("insurance"),
    })
    .prepare(),
);
const updateReservation = prepared((db) =>
  db
    .update(reservations)
    .set({
      cabin: sql`${slot("cabin")}`,
      totalBags: sql`${slot("total_baggages")}`,
      paidBags: sql`${slot("nonfree_baggages")}`,
      status: sql`${slot("status")}`,
    })
    .where(eq(reservations.id, slot("reservation_id")))
    .prepare(),
);
const insertCertificate = prepared((db) =>
  db
    .insert(paymentMethods)
    .values({ userId: slot("user_id"), id: slot("id"), source: "certificate", balance: slot("amount") })
    .prepare(),
);

function activeReservation(db: Db, id: string): Reservation {
  const reservation = reservationRecord(db, id);
  if (reservation.status === "cancelled") throw new ToolError(`Reservation ${id} is cancelled, and that is final.`);
  return reservation;
}

function checkBags({ total_baggages, nonfree_baggages }: Pick<Reservation, "total_baggages" | "nonfree_baggages">) {
  if (nonfree_baggages > total_baggages) {
    throw new ToolError("total_baggages includes the paid bags, so it cannot be less than nonfree_baggages.");
  }
}

const reservationWrite = {
  effect: "write",
  needsConfirmation: true,
  concerns: (_: unknown, reservation: Reservation) => reservation.user_id,
} as const;

const bookReservation = defineTool({
  ...reservationWrite,
  name: "book_reservation",
  description: "Book a trip and take payment. The amounts must add up to the fares, insurance and paid bags exactly.",
  input: z.strictObject({
    user_id: argument.userId,
    origin: z.string().describe("The code of the airport where the trip starts."),
    destination: z.string().describe("The code of the airport where a one-way trip ends or a round trip turns back."),
    flight_type: z.enum(FLIGHT_TYPES),
    cabin: argument.cabin,
    flights: argument.itinerary.describe("Every flight of the trip, in travel order."),
    passengers: argument.passengerList,
    payment_methods: argument.paymentList,
    ...argument.bagCounts,
    insurance: z.enum(INSURANCE).describe("Whether every passenger gets travel insurance."),
  }),
  run(booking, { db, now }) {
    const user = userRow(db, booking.user_id);
    checkBags(booking);
    const id = NEW_RESERVATION_IDS.find((candidate) => !findReservation(db, candidate));
    if (!id) throw new ToolError(`One conversation can make ${NEW_RESERVATION_IDS.length} bookings at most.`);

    const party = booking.passengers.length;
    const legs = booking.flights.map((flight) => takeSeats(db, flight, booking.cabin, party));
    const each = fareOf(legs) + (booking.insurance === "yes" ? INSURANCE_FEE : 0);
    const total = party * each + BAG_FEE * booking.nonfree_baggages;
    const paid = totalOf(booking.payment_methods);
    if (paid !== total) throw new ToolError(`The booking costs $${total}, but the payments come to $${paid}.`);
    for (const payment of booking.payment_methods) collect(db, user.id, payment);

    insertReservation(db).run({ ...booking, id, now });
    setLegs(db, id, legs);
    setPassengers(db, id, booking.passengers);
    recordPayments(db, id, 0, booking.payment_methods);
    return reservationRecord(db, id);
  },
});

const cancelReservation = defineTool({
  ...reservationWrite,
  name: "cancel_reservation",
  description: "Cancel a whole reservation and refund each payment. It does not check that the policy allows this.",
  input: z.strictObject({ reservation_id: argument.reservationId }),
  run({ reservation_id: id }, { db }) {
    const reservation = activeReservation(db, id);
    const history = reservation.payment_history;
    for (const leg of reservation.flights) releaseSeats(db, leg, reservation.cabin, reservation.passengers.length);
    const refunds = history.map(({ payment_id, amount }) => ({ payment_id, amount: 0 - amount }));
    recordPayments(db, id, history.length, refunds);
    updateReservation(db).run({ ...reservation, status: "cancelled" });
    return reservationRecord(db, id);
  },
});

const updateReservationFlights = defineTool({
  ...reservationWrite,
  name: "update_reservation_flights",
  description: "Change a reservation's flights, its cabin or both, and charge or refund the difference in fare.",
  input: z.strictObject({
    reservation_id: argument.reservationId,
    cabin: argument.cabin,
    flights: argument.itinerary.describe(
      "The whole trip after the change, in travel order. Include flights that stay.",
    ),
    payment_id: argument.settlementMethod,
  }),
  run({ reservation_id: id, cabin, flights, payment_id }, { db }) {
    const reservation = activeReservation(db, id);
    const party = reservation.passengers.length;
    const keepable = cabin === reservation.cabin ? reservation.flights : [];
    const legs = flights.map(
      (flight) =>
        keepable.find((leg) => leg.flight_number === flight.flight_number && leg.date === flight.date) ??
        takeSeats(db, flight, cabin, party),
    );
    for (const leg of reservation.flights) if (!legs.includes(leg)) releaseSeats(db, leg, reservation.cabin, party);
    settle(db, reservation, { payment_id, amount: fareDifference(reservation, legs) });
    setLegs(db, id, legs);
    updateReservation(db).run({ ...reservation, cabin });
    return reservationRecord(db, id);
  },
});

const updateReservationBaggages = defineTool({
  ...reservationWrite,
  name: "update_reservation_baggages",
  description: `Set a reservation's bag counts. Each paid bag more than it had costs $${BAG_FEE}.`,
  input: z.strictObject({
    reservation_id: argument.reservationId,
    ...argument.bagCounts,
    payment_id: argument.settlementMethod,
  }),
  run({ reservation_id: id, payment_id, ...bags }, { db }) {
    const reservation = activeReservation(db, id);
    checkBags(bags);
    const added = Math.max(0, bags.nonfree_baggages - reservation.nonfree_baggages);
    settle(db, reservation, { payment_id, amount: BAG_FEE * added });
    updateReservation(db).run({ ...reservation, ...bags });
    return reservationRecord(db, id);
  },
});

const updateReservationPassengers = defineTool({
  ...reservationWrite,
  name: "update_reservation_passengers",
  description: "Replace the names and birth dates on a reservation. The number of passengers stays the same.",
  input: z.strictObject({
    reservation_id: argument.reservationId,
    passengers: argument.passengerList.describe("Everyone who travels, including those whose details stay."),
  }),
  run({ reservation_id: id, passengers }, { db }) {
    const party = activeReservation(db, id).passengers.length;
    if (passengers.length !== party) {
      throw new ToolError(`Reservation ${id} is for a party of ${party}, but the list has ${passengers.length}.`);
    }
    setPassengers(db, id, passengers);
    return reservationRecord(db, id);
  },
});

const sendCertificate = defineTool({
  name: "send_certificate",
  description: "Add a travel certificate to a customer's profile as compensation. It cannot be taken back.",
  effect: "write",
  input: z.strictObject({ user_id: argument.userId, amount: argument.certificateAmount }),
  run({ user_id, amount }, { db }) {
    const held = paymentMethodsOf(db, user_id).map((method) => method.id);
    const id = NEW_CERTIFICATE_IDS.find((candidate) => !held.includes(candidate));
    if (!id) throw new ToolError(`${user_id} already holds ${NEW_CERTIFICATE_IDS.length} new certificates, the limit.`);
    insertCertificate(db).run({ user_id, id, amount });
    return `The profile of ${user_id} now holds ${id}, worth $${amount}.`;
  },
  concerns: ({ user_id }) => user_id,
});

export const writeTools = [
  bookReservation,
  cancelReservation,
  updateReservationFlights,
  updateReservationBaggages,
  updateReservationPassengers,
  sendCertificate,
];
