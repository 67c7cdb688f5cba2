import { z } from "zod";
import { InputError, type Tau2Mapping } from "../../src/define.js";
import { rowsOf } from "./rows.js";
import { type AirlineSchema, CABINS, FLIGHT_STATUSES, FLIGHT_TYPES, INSURANCE, MEMBERSHIPS } from "./schema.js";

const text = z.string();
const byCabin = z.record(z.enum(CABINS), z.int());
const passenger = z.object({ first_name: text, last_name: text, dob: text });

const flight = z.object({
  flight_number: text,
  origin: text,
  destination: text,
  scheduled_departure_time_est: text,
  scheduled_arrival_time_est: text,
  dates: z.record(
    text,
    z.object({ status: z.enum(FLIGHT_STATUSES), available_seats: byCabin.optional(), prices: byCabin.optional() }),
  ),
});

const user = z.object({
  user_id: text,
  name: z.object({ first_name: text, last_name: text }),
  address: z.object({
    address1: text,
    address2: text.nullable().default(null),
    city: text,
    country: text,
    state: text,
    zip: text,
  }),
  email: text,
  dob: text,
  payment_methods: z.record(
    text,
    z.discriminatedUnion("source", [
      z.object({ source: z.literal("credit_card"), id: text, brand: text, last_four: text }),
      z.object({ source: z.enum(["gift_card", "certificate"]), id: text, amount: z.number() }),
    ]),
  ),
  saved_passengers: z.array(passenger),
  membership: z.enum(MEMBERSHIPS),
  reservations: z.array(text),
});

const reservation = z.object({
  reservation_id: text,
  user_id: text,
  origin: text,
  destination: text,
  flight_type: z.enum(FLIGHT_TYPES),
  cabin: z.enum(CABINS),
  flights: z.array(z.object({ flight_number: text, origin: text, destination: text, date: text, price: z.int() })),
  passengers: z.array(passenger),
  payment_history: z.array(z.object({ payment_id: text, amount: z.int() })),
  created_at: text,
  total_baggages: z.int(),
  nonfree_baggages: z.int(),
  insurance: z.enum(INSURANCE),
  status: z.literal("cancelled").nullable().default(null),
});

const store = z.object({
  flights: z.record(text, flight),
  users: z.record(text, user),
  reservations: z.record(text, reservation),
});

const STORE_FILE = "db.json";
const MOST_PROBLEMS_SHOWN = 10;

export const tau2: Tau2Mapping<AirlineSchema> = {
  stores: { agent: STORE_FILE },
  rows({ agent }) {
    const { data, error } = store.safeParse(agent);
    if (error) {
      throw new InputError(
        error.issues.slice(0, MOST_PROBLEMS_SHOWN).map(({ path, message }) => ({
          file: STORE_FILE,
          field: path.join("."),
          problem: message,
          fix: "Use the airline database from τ²-bench's data folder.",
        })),
      );
    }
    return rowsOf({
      flights: Object.values(data.flights),
      users: Object.values(data.users),
      reservations: Object.values(data.reservations),
    });
  },
};
