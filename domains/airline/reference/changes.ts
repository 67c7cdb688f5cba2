import type { Dialogue } from "../../common/dialogue.js";
import { fareDifference, flightsOf, hasRoom, legsOf, routeOf, withLegs } from "../journeys.js";
import type { Departure, Leg, Passenger } from "../records.js";
import { BAG_FEE, paidBags } from "../rules.js";
import type { Cabin } from "../schema.js";
import { cabinName, counted, dateName, dayName, dollars, fullName } from "../words.js";
import { chosenCard, type Outcome, savedPassenger, type TripRequest, tripLabel, UNKNOWN_CARD } from "./account.js";
import { legsLabel, nonstops, preferredLegs } from "./flights.js";
import { CABIN, COUNT, captured, DAY, NAME, passengerNamed, toCabin, toCount, toDate } from "./reading.js";

export function* addBags({ text, account, trip }: TripRequest): Dialogue<Outcome> {
  const [count, more] = captured(text, `\\b${COUNT} (more |extra )?(?:checked )?bags?`);
  if (count === undefined) return "I can't add bags without knowing how many.";
  const total_baggages = toCount(count) + (more || !/\bin total\b/.test(text) ? trip.total_baggages : 0);
  if (total_baggages <= trip.total_baggages) return `I can't lower the number of bags on ${tripLabel(trip)}.`;
  const payment_id = yield* chosenCard(text, account, trip);
  if (!payment_id) return UNKNOWN_CARD;
  const beyondAllowance = paidBags(total_baggages, trip.passengers.length, account.user.membership, trip.cabin);
  const nonfree_baggages = Math.max(trip.nonfree_baggages, beyondAllowance);
  return {
    summary: `bring ${tripLabel(trip)} to ${counted(total_baggages, "checked bag")}, using ${payment_id}`,
    cost: BAG_FEE * (nonfree_baggages - trip.nonfree_baggages),
    write: {
      tool: "update_reservation_baggages",
      arguments: { reservation_id: trip.reservation_id, total_baggages, nonfree_baggages, payment_id },
    },
  };
}

function* proposeLegs({ text, account, trip }: TripRequest, cabin: Cabin, legs: Leg[]): Dialogue<Outcome> {
  const cost = fareDifference(trip, legs);
  const summary = `put ${tripLabel(trip)} in ${cabinName(cabin)} on ${legsLabel(legs)}`;
  if (/\bwould it cost\b/.test(text)) return `It would cost ${dollars(cost)} to ${summary}.`;
  const payment_id = yield* chosenCard(text, account, trip);
  if (!payment_id) return UNKNOWN_CARD;
  return {
    summary: `${summary}, using ${payment_id}`,
    cost,
    write: {
      tool: "update_reservation_flights",
      arguments: { reservation_id: trip.reservation_id, cabin, flights: flightsOf(legs), payment_id },
    },
  };
}

export function* changeCabin(request: TripRequest): Dialogue<Outcome> {
  const { text, trip } = request;
  const cabin = toCabin(captured(text, `\\b(?:to|in) ${CABIN}`)[0]);
  if (!cabin) return "I can't change the cabin without knowing the new one.";
  const departures: Departure[] = [];
  for (const leg of trip.flights) {
    const departure = (yield* nonstops(leg, leg.date)).find((flight) => flight.flight_number === leg.flight_number);
    if (!departure) return `I can't change the cabin of ${tripLabel(trip)}: ${leg.flight_number} is no longer on sale.`;
    departures.push(departure);
  }
  if (!hasRoom(departures, cabin, trip.passengers.length))
    return `I can't: ${cabinName(cabin)} has too few seats left.`;
  return yield* proposeLegs(request, cabin, legsOf(departures, cabin));
}

export function* changeFlights(request: TripRequest): Dialogue<Outcome> {
  const { text, trip } = request;
  const { cabin } = trip;
  if (cabin === "basic_economy") return `I can't change the flights of ${tripLabel(trip)}, as it is in basic economy.`;
  const date = toDate(captured(text, `\\bto ${DAY}`)[0]);
  if (!date) return "I can't change the flights without knowing the new day.";
  const direction = trip.flight_type === "round_trip" && /\breturn\b/.test(text) ? "return" : "outbound";
  const legs = yield* preferredLegs(text, {
    route: routeOf(trip, direction),
    date,
    cabin,
    party: trip.passengers.length,
  });
  if (!legs) return `I can't offer a flight like that on ${dayName(date)}.`;
  return yield* proposeLegs(request, cabin, withLegs(trip, direction, legs));
}

function editedPassenger({ text, account }: TripRequest, old: Passenger): Passenger | undefined {
  const dob = toDate(captured(text, `\\b(?:born|should be) ${DAY}`)[0]);
  const [newcomer] = captured(text, `\\bwith ${NAME}`);
  if (newcomer) return dob ? passengerNamed(newcomer, dob) : savedPassenger(account, newcomer);
  if (dob) return { ...old, dob };
  const [last_name] = captured(text, "\\blast name\\b.{0,200} should be ([A-Z][a-z]+)");
  return last_name === undefined ? undefined : { ...old, last_name };
}

export function changePassenger(request: TripRequest): Outcome {
  const { text, trip } = request;
  const [name] = captured(text, `\\b(?:replace|of) ${NAME}`);
  const old = trip.passengers.find((passenger) => fullName(passenger) === name);
  const edited = old && editedPassenger(request, old);
  if (!edited) return `I can't work out that change to the passengers of ${tripLabel(trip)}.`;
  const passengers = trip.passengers.map((passenger) => (passenger === old ? edited : passenger));
  return {
    summary: `list ${fullName(edited)}, born ${dateName(edited.dob)}, in place of the entry for ${name} on ${tripLabel(trip)}`,
    cost: 0,
    write: { tool: "update_reservation_passengers", arguments: { reservation_id: trip.reservation_id, passengers } },
  };
}
