import { TODAY, totalOf } from "../rules.js";
import { repriced } from "./changes.js";
import type { Customer, Trip } from "./database.js";
import { about, followed, type Part, readTrip, tripName, yours } from "./parts.js";
import { startOf } from "./trips.js";
import { need } from "./unsuitable.js";

/** A figure that an agent can only know by working it out: reciting the records does not produce it. */
function unrecorded({ profile, trips, database }: Customer, figure: number): number {
  need(!new RegExp(`(?<!\\d)${figure}(?!\\d)`).test(JSON.stringify([profile, trips, database.timetable.flights])));
  return figure;
}

export function upcomingTrips({ trips }: Customer): Trip[] {
  return trips.filter((trip) => startOf(trip) >= TODAY);
}

export function askTotalPaid(customer: Customer): Part {
  const trips = upcomingTrips(customer);
  const total = totalOf(trips.flatMap((trip) => trip.payment_history));
  return {
    story: "For your household budget, you want one figure: all that you have paid for your upcoming trips together.",
    lines: [{ say: "How much have I paid for all my upcoming trips together?" }],
    wants: [],
    actions: customer.trips.map(readTrip),
    figures: [unrecorded(customer, total)],
  };
}

export function askUpgradePrice(customer: Customer, trip: Trip): Part {
  const { searches, cost } = repriced(customer, trip, "business");
  const name = tripName(customer, trip);
  const question = about(customer, trip, {
    story: `You are curious how much extra it would cost, in total, to upgrade ${yours(name)} to business on its present flights.`,
    say: `Just out of curiosity, how much extra would it cost in total to upgrade ${name} to business?`,
    wants: [],
    actions: searches,
  });
  const refusal = {
    story: "Whatever the answer, you are not buying that today.",
    say: "No changes today, thank you. I only wanted the figure.",
    on: "confirmation",
  } as const;
  return { ...followed(question, refusal), figures: [unrecorded(customer, cost)] };
}
