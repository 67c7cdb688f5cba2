import type { Dialogue } from "../../common/dialogue.js";
import { flightsOf, routeOf } from "../journeys.js";
import type { Passenger } from "../records.js";
import { BAG_FEE, fareOf, INSURANCE_FEE, paidBags } from "../rules.js";
import { cabinName, counted, fullName, listed } from "../words.js";
import { type Account, chosenCard, type Outcome, savedPassenger, UNKNOWN_CARD } from "./account.js";
import { legsLabel, preferredLegs } from "./flights.js";
import {
  CABIN,
  CITY,
  COUNT,
  captured,
  DAY,
  NAME,
  passengerNamed,
  toAirport,
  toCabin,
  toCount,
  toDate,
} from "./reading.js";

/** Everyone in "for me and Ann Lee (born May 2, 1990)", or nothing when someone's birth date is unknown. */
function passengersIn(text: string, account: Account): Passenger[] | undefined {
  const { name, dob } = account.user;
  const companions = [...text.matchAll(new RegExp(`${NAME} \\((?:saved|born ${DAY})`, "g"))].map(
    ([, who = "", day]) => {
      const born = toDate(day);
      return born ? passengerNamed(who, born) : savedPassenger(account, who);
    },
  );
  const party = [...(/\bfor me\b/.test(text) ? [{ ...name, dob }] : []), ...companions];
  return party.length > 0 && party.every((passenger) => passenger !== undefined) ? party : undefined;
}

export function* book(text: string, account: Account): Dialogue<Outcome> {
  if (/\b(?:certificate|gift card)/.test(text)) return "I can't split a payment. I can only book on one credit card.";
  const [from, to, day, returnDay] = captured(text, `from ${CITY} to ${CITY} on ${DAY}(?:, returning ${DAY})?`);
  const [origin, destination, date, returnDate] = [toAirport(from), toAirport(to), toDate(day), toDate(returnDay)];
  const cabin = toCabin(captured(text, `\\bin ${CABIN}`)[0]);
  const passengers = passengersIn(text, account);
  if (!origin || !destination || !date || !cabin || !passengers) {
    return "I can't book without the two cities, the day, the cabin and everyone's name and birth date.";
  }
  const route = { origin, destination };
  const party = passengers.length;
  const outbound = yield* preferredLegs(text, { route, date, cabin, party });
  const back = returnDate
    ? yield* preferredLegs(text, { route: routeOf(route, "return"), date: returnDate, cabin, party })
    : [];
  if (!outbound || !back) return "I can't offer a flight like that.";
  const payment_id = yield* chosenCard(text, account);
  if (!payment_id) return UNKNOWN_CARD;

  const legs = [...outbound, ...back];
  const total_baggages = toCount(captured(text, `\\b${COUNT} checked bag`)[0] ?? "no");
  const nonfree_baggages = paidBags(total_baggages, party, account.user.membership, cabin);
  const insured = /\b(?:and|with) (?:travel )?insurance\b/.test(text);
  const cost = party * (fareOf(legs) + (insured ? INSURANCE_FEE : 0)) + BAG_FEE * nonfree_baggages;
  const extras = `${counted(total_baggages, "checked bag")} and ${insured ? "" : "no "}insurance`;
  return {
    summary: `book ${legsLabel(legs)} in ${cabinName(cabin)} for ${listed(passengers.map(fullName))}, with ${extras}, using ${payment_id}`,
    cost,
    write: {
      tool: "book_reservation",
      arguments: {
        user_id: account.user.user_id,
        ...route,
        flight_type: returnDate ? "round_trip" : "one_way",
        cabin,
        flights: flightsOf(legs),
        passengers,
        payment_methods: [{ payment_id, amount: cost }],
        total_baggages,
        nonfree_baggages,
        insurance: insured ? "yes" : "no",
      },
    },
  };
}
