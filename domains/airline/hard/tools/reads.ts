import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Db, defineTool } from "../../../../src/define.js";
import { userRecord, userRow } from "../../records.js";
import { reservationId, userId } from "../../tools/arguments.js";
import { readTools as released } from "../../tools/reads.js";
import { distanceOf } from "../distances.js";
import { loyaltyRecord, refundedOn, tripRecord, voucherRecord } from "../records.js";
import { charges, claims, pastFlights, receipts, vouchers } from "../schema.js";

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

export const readTools = [
  ...released.filter(({ name }) => name !== getReservationDetails.name),
  getReservationDetails,
  ofCustomer(
    "list_reservations",
    "Read all of a customer's upcoming reservations. Fares are for one passenger.",
    (db, id) => userRecord(db, id).reservations.map((reservation) => tripRecord(db, reservation)),
  ),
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
