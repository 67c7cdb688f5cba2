import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Db, defineTool } from "../../../../src/define.js";
import { NOTES_TOOL, notesOf } from "../../../common/hard/notes.js";
import { COMING_DAYS } from "../../generator/timetable.js";
import { hasRoom } from "../../journeys.js";
import { offers, userRecord, userRow } from "../../records.js";
import { cabin, reservationId, userId } from "../../tools/arguments.js";
import { readTools as released } from "../../tools/reads.js";
import { distanceOf, HUBS } from "../distances.js";
import { loyaltyRecord, refundedOn, tripRecord, voucherRecord } from "../records.js";
import { awards, charges, claims, pastFlights, receipts, vouchers } from "../schema.js";

const ofCustomer = (name: string, description: string, read: (db: Db, userId: string) => unknown) =>
  defineTool({
    name,
    description,
    effect: "read",
    input: z.strictObject({ user_id: userId }),
    run: ({ user_id }, { db }) => read(db, userRow(db, user_id).id),
    concerns: ({ user_id }) => user_id,
  });

const clock = (minutes: number) => new Date(minutes * 60_000).toISOString().slice(11, 16);

const getReservationDetails = defineTool({
  name: "get_reservation_details",
  description: "Read a reservation. Its fares are for one passenger.",
  effect: "read",
  input: z.strictObject({ reservation_id: reservationId }),
  run: ({ reservation_id }, { db }) => tripRecord(db, reservation_id),
  concerns: (_, trip) => trip.user_id,
});

const airport = z.string().describe("An airport's three-letter code.");

const listFares = defineTool({
  name: "list_fares",
  description:
    "List the nonstop flights between two airports, both ways, with one passenger's fare on each coming day. " +
    `A day is left out if the flight is not on sale or has too few seats. Every flight starts or ends at ${HUBS.join(" or ")}.`,
  effect: "read",
  input: z.strictObject({ airport, other: airport, cabin, passengers: z.int().positive() }),
  run({ airport, other, cabin, passengers }, { db }) {
    const from = (origin: string, destination: string) => {
      const open = COMING_DAYS.flatMap((date) => offers(db, { origin, destination, date })).filter((day) =>
        hasRoom([day], cabin, passengers),
      );
      return [...new Map(open.map((day) => [day.flight_number, day])).values()]
        .map(({ flight_number, scheduled_departure_time_est: departs, scheduled_arrival_time_est: arrives }) => {
          const days = open.filter((day) => day.flight_number === flight_number);
          const fares = Object.fromEntries(days.map(({ date, prices }) => [date, prices[cabin]]));
          return { flight_number, origin, destination, departs, arrives, fares };
        })
        .sort((a, b) => a.departs.localeCompare(b.departs));
    };
    return [...from(airport, other), ...from(other, airport)];
  },
});

export const readTools = [
  ...released.filter(({ name }) => name !== getReservationDetails.name),
  getReservationDetails,
  listFares,
  ofCustomer(
    "list_reservations",
    "Read all of a customer's upcoming reservations. Fares are for one passenger.",
    (db, id) => userRecord(db, id).reservations.map((reservation) => tripRecord(db, reservation)),
  ),
  ofCustomer(NOTES_TOOL.name, NOTES_TOOL.description, notesOf),
  ofCustomer("get_loyalty_account", "Read a member's tiers over time, miles and used waivers.", loyaltyRecord),
  ofCustomer(
    "list_past_flights",
    "List the flights that a customer has taken this year, with their arrival times, checked bags and miles.",
    (db, id) =>
      db
        .select()
        .from(pastFlights)
        .where(eq(pastFlights.userId, id))
        .orderBy(pastFlights.id)
        .all()
        .map((flight) => ({
          flight_id: flight.id,
          date: flight.date,
          route: `${flight.origin}-${flight.destination}`,
          distance: distanceOf(flight),
          cabin: flight.cabin,
          booking_channel: flight.channel,
          due: clock(flight.due),
          arrived: clock(flight.due + flight.late),
          ...(flight.cause && { delay_cause: flight.cause }),
          ...(flight.bags && { bags_kg: flight.bags.split(" ").map(Number) }),
          miles_posted: flight.milesPosted,
          ...(flight.milesAdded > 0 && { miles_added_since: flight.milesAdded }),
        })),
  ),
  ofCustomer(
    "list_charges",
    "List the bag and seat charges of a customer's past flights, with any refunds before today.",
    (db, id) =>
      db
        .select()
        .from(charges)
        .where(eq(charges.userId, id))
        .orderBy(charges.date, charges.id)
        .all()
        .map((charge) => ({
          charge_id: charge.id,
          date: charge.date,
          flight_id: charge.flightId,
          kind: charge.kind,
          ...(charge.seat && { seat: charge.seat }),
          amount: charge.amount,
          refunded: charge.refunded,
          paid_with: charge.methodId,
        })),
  ),
  ofCustomer("list_vouchers", "List every voucher that a customer has been issued.", (db, id) =>
    db
      .select()
      .from(vouchers)
      .where(eq(vouchers.userId, id))
      .orderBy(vouchers.issuedOn, vouchers.id)
      .all()
      .map(voucherRecord),
  ),
  ofCustomer("list_partner_awards", "List the partner awards that a member has been offered.", (db, id) =>
    db
      .select()
      .from(awards)
      .where(eq(awards.userId, id))
      .orderBy(awards.id)
      .all()
      .map((award) => ({
        award_id: award.id,
        partner: award.partner,
        kind: award.kind,
        miles: award.miles,
        copay_usd: award.copay,
        value_usd: award.value,
        ...(award.isRedeemed && { redeemed: true }),
      })),
  ),
  ofCustomer("list_baggage_claims", "List a customer's claims for delayed bags, with their receipts.", (db, id) =>
    db
      .select()
      .from(claims)
      .where(eq(claims.userId, id))
      .all()
      .map((claim) => ({
        claim_id: claim.id,
        flight_id: claim.flightId,
        bag_returned_on: claim.returnedOn,
        advance_paid: claim.advance,
        reimbursed: refundedOn(db, claim.id),
        pay_to: claim.methodId,
        receipts: db
          .select({
            number: receipts.number,
            date: receipts.date,
            category: receipts.category,
            amount: receipts.amount,
          })
          .from(receipts)
          .where(eq(receipts.claimId, claim.id))
          .orderBy(receipts.position)
          .all(),
      })),
  ),
];
