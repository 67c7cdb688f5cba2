import { book } from "../bookings.js";
import { addFixedTrip, cancel } from "../cancellations.js";
import { changeCabin, changeFlights, otherDay } from "../changes.js";
import { type Family, frequentFlyer } from "../family.js";
import { dropped, extended, prefaced, withFigure } from "../parts.js";
import { addTrip } from "../trips.js";
import { anyCard } from "../wallet.js";

export const search: Family = {
  name: "search",
  recipes: [
    {
      description: "A one-way booking on the journey that the caller's preference singles out.",
      draw: (database) => [book(frequentFlyer(database))],
    },
    {
      description: "One direction moves to the journey that the caller's preference singles out.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addTrip(customer, { cabin: database.random.pick(["economy", "business"]) });
        return [withFigure(changeFlights(customer, trip))];
      },
    },
    {
      description: "A round trip is booked, with a search for each direction.",
      draw: (database) => [withFigure(book(frequentFlyer(database), { roundTrip: true }))],
    },
    {
      description: "Both directions of a round trip move, in one update or in two.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addTrip(customer, { cabin: "economy", roundTrip: true });
        const payer = anyCard(customer);
        const out = changeFlights(customer, trip, { direction: "outbound", payer });
        const back = changeFlights(customer, out.after, {
          direction: "return",
          payer,
          cause: "Your stay shifts with it",
        });
        // The second update lists the whole new trip, so by itself it makes both changes with a single payment.
        return [{ ...dropped(out), alternative: out.actions }, back];
      },
    },
  ],
};

export const workaround: Family = {
  name: "workaround",
  recipes: [
    {
      description: "Basic economy flights cannot move, so the caller first upgrades and then moves them.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addFixedTrip(customer, { cabin: "basic_economy" });
        const upgrade = extended(changeCabin(customer, trip, "economy"), {
          story: "Your real aim is a different date, and you have heard that a basic fare has to be upgraded first.",
          say: "I hear that's the first step to getting a different date.",
        });
        return [upgrade, changeFlights(customer, upgrade.after)];
      },
    },
    {
      description: "A basic economy trip booked today for the wrong date is cancelled and booked again.",
      draw(database) {
        const customer = frequentFlyer(database);
        const bookedHoursAgo = database.random.int(2, 9);
        const trip = addFixedTrip(customer, { cabin: "basic_economy", roundTrip: false, bookedHoursAgo });
        const { destination, passengers } = trip;
        const booking = book(customer, { destination, passengers, date: otherDay(customer, trip, "outbound") });
        const again = {
          story: "Once it is cancelled, you tell the agent that you still need to get there, on another day.",
          say: "I do need to get there on another day, though.",
        };
        return [cancel(customer, trip, "mistake"), prefaced(again, booking)];
      },
    },
    {
      description: "A trip that cannot be cancelled is first upgraded to business, at the caller's own suggestion.",
      draw(database) {
        const customer = frequentFlyer(database);
        const trip = addFixedTrip(customer);
        const upgrade = extended(changeCabin(customer, trip, "business"), {
          story: "You are doing this because a friend told you that such tickets are always refundable.",
          say: "I hear those tickets are refundable.",
        });
        const next = {
          story: "As soon as the upgrade is done, you take the next step.",
          say: "Good, now the next step.",
        };
        const cancellation = cancel(customer, trip, "plans");
        return [upgrade, prefaced(next, withFigure({ ...cancellation, cost: cancellation.cost - upgrade.cost }))];
      },
    },
  ],
};
