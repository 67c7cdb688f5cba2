import { z } from "zod";
import { defineTool } from "../../../src/define.js";
import { CITIES } from "../airports.js";
import { arrivalDay, leavesAfter } from "../journeys.js";
import { departureRecord, offers, reservationRecord, userRecord } from "../records.js";
import { flightOnDate, reservationId, search, userId } from "./arguments.js";

const getUserDetails = defineTool({
  name: "get_user_details",
  description: "Read a customer's profile: membership, payment methods, saved passengers and reservation ids.",
  effect: "read",
  input: z.strictObject({ user_id: userId }),
  run: ({ user_id }, { db }) => userRecord(db, user_id),
  // It counts only when the caller gave this id as their own.
  verifies: ({ user_id }) => user_id,
  concerns: ({ user_id }) => user_id,
});

const getReservationDetails = defineTool({
  name: "get_reservation_details",
  description: "Read a reservation: flights, cabin, passengers, bags, insurance and payments.",
  effect: "read",
  input: z.strictObject({ reservation_id: reservationId }),
  run: ({ reservation_id }, { db }) => reservationRecord(db, reservation_id),
  concerns: (_, reservation) => reservation.user_id,
});

const getFlightStatus = defineTool({
  name: "get_flight_status",
  description: "Tell whether a flight on a given day is available, on time, delayed, flying, landed or cancelled.",
  effect: "read",
  input: z.strictObject(flightOnDate),
  run: (flight, { db }) => departureRecord(db, flight).status,
});

const AIRPORTS = Object.entries(CITIES).map(([iata, city]) => ({ iata, city }));

const listAllAirports = defineTool({
  name: "list_all_airports",
  description: "List the airports with their codes and cities.",
  effect: "read",
  input: z.strictObject({}),
  run: () => AIRPORTS,
});

const searchDirectFlight = defineTool({
  name: "search_direct_flight",
  description: "Find nonstop flights on a day, with seats left and the price for one passenger in each cabin.",
  effect: "read",
  input: search,
  run: (wanted, { db }) => offers(db, wanted).map((offer) => ({ ...offer, date: null })),
});

const searchOnestopFlight = defineTool({
  name: "search_onestop_flight",
  description: "Find pairs of connecting flights that start on a day, with each flight's date, seats and prices.",
  effect: "read",
  input: search,
  run: ({ origin, destination, date }, { db }) =>
    offers(db, { origin, destination: null, date }).flatMap((first) =>
      offers(db, { origin: first.destination, destination, date: arrivalDay(first) })
        .filter((second) => leavesAfter(first, second))
        .map((second) => [first, second]),
    ),
});

export const readTools = [
  getUserDetails,
  getReservationDetails,
  getFlightStatus,
  listAllAirports,
  searchDirectFlight,
  searchOnestopFlight,
];
