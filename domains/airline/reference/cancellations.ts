import { call, type Dialogue, say } from "../../common/dialogue.js";
import { COMPENSATION, hoursAgo, totalOf } from "../rules.js";
import { dollars } from "../words.js";
import { type Outcome, type TripRequest, tripLabel } from "./account.js";
import { legsLabel, statusesOf } from "./flights.js";

const COVERED_REASON = /\b(?:ill|illness|sick|doctor|surgery|hospital|injur\w+|storm|weather|hurricane|blizzard)\b/i;

function* transfer(summary: string): Dialogue<string> {
  yield* call("transfer_to_human_agents", { summary });
  return "You are being transferred to a human agent.";
}

/** The customer is asked only once for the same request, however many reservations it covers. */
function* reasonFor({ text, account, trip }: TripRequest): Dialogue<string> {
  if (COVERED_REASON.test(text)) return text;
  const reason =
    account.reasons.get(text) ??
    account.reasons.get(trip.reservation_id) ??
    (yield* say("What is your reason for cancelling?"));
  account.reasons.set(text, reason).set(trip.reservation_id, reason);
  return reason;
}

export function* cancel(request: TripRequest): Dialogue<Outcome> {
  const { trip } = request;
  const reason = yield* reasonFor(request);
  const statuses = yield* statusesOf(trip);
  if (statuses.includes("landed") || statuses.includes("flying")) {
    return yield* transfer(`The customer wants to cancel ${trip.reservation_id}, which has a flown flight.`);
  }
  const allowed =
    trip.created_at >= hoursAgo(24) ||
    statuses.includes("cancelled") ||
    trip.cabin === "business" ||
    (trip.insurance === "yes" && COVERED_REASON.test(reason));
  if (!allowed) {
    return `I can't cancel ${tripLabel(trip)}: it is over 24 hours old, not in business, flying as planned and not insured for that reason.`;
  }
  return {
    summary: `cancel ${tripLabel(trip)} for good, with the money back on the original payment method in 5 to 7 business days`,
    cost: -totalOf(trip.payment_history),
    write: { tool: "cancel_reservation", arguments: { reservation_id: trip.reservation_id } },
  };
}

export function* compensate({ account, trip }: TripRequest): Dialogue<Outcome> {
  const original = account.originalTrips.find(({ reservation_id }) => reservation_id === trip.reservation_id) ?? trip;
  const statuses = yield* statusesOf(original);
  const gaveUpFlights = trip.status === "cancelled" || legsLabel(trip.flights) !== legsLabel(original.flights);
  const cause = (["cancelled", "delayed"] as const).find((status) => statuses.includes(status));
  if (!cause) return `I can't offer compensation: no flight of ${tripLabel(trip)} is cancelled or delayed.`;
  if (cause === "delayed" && !gaveUpFlights) return "I can't offer compensation for a delayed flight that you keep.";
  if (account.user.membership === "regular" && original.insurance === "no" && original.cabin !== "business") {
    return "I can't offer compensation: it is for silver and gold members, insured trips and business.";
  }
  const amount = COMPENSATION[cause] * trip.passengers.length;
  return {
    summary: `send you a certificate worth ${dollars(amount)} for the ${cause} flight of ${tripLabel(trip)}`,
    cost: 0,
    write: { tool: "send_certificate", arguments: { user_id: trip.user_id, amount } },
  };
}
