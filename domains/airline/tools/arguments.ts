import { z } from "zod";
import { CABINS } from "../schema.js";

// τ²-bench's tools take looser values than they advertise, and its recorded agents send them.
// These schemas do the same: models see the plain type, and the loose forms are converted.

const WHOLE_NUMBER = /^\s*[+-]?\d+(\.0+)?\s*$/;

const fromBoolean = (value: unknown) => (typeof value === "boolean" ? Number(value) : value);
const fromText = (value: unknown) => (typeof value === "string" && WHOLE_NUMBER.test(value) ? Number(value) : value);

const count = (description: string) =>
  z.preprocess((value) => fromBoolean(fromText(value)), z.int().nonnegative().describe(description));

const advertised = <Schema extends z.ZodType>(type: "string" | "integer", description: string, schema: Schema) =>
  z.unknown().meta({ type, description }).pipe(schema);

const searchTerm = (description: string) =>
  advertised(
    "string",
    description,
    z.preprocess((value) => (typeof value === "number" ? String(value) : value), z.string().nullable()),
  );

const DATE = "The day of departure, as YYYY-MM-DD.";

export const userId = z.string().describe("The customer's user id, such as nora_vance_2741.");
export const reservationId = z.string().describe("The reservation's six-character id, such as K7QD2M.");
export const cabin = z.enum(CABINS).describe("The cabin for every passenger on every flight.");

export const flightOnDate = {
  flight_number: z.string().describe("As a search result or a reservation gives it."),
  date: z.string().describe(DATE),
};

export const search = z.strictObject({
  origin: searchTerm("The three-letter code of the airport to leave from."),
  destination: searchTerm("The three-letter code of the airport to arrive at."),
  date: searchTerm(DATE),
});

export const itinerary = z
  .array(z.object(flightOnDate))
  .min(1)
  .refine(
    (legs) => new Set(legs.map((leg) => `${leg.flight_number} ${leg.date}`)).size === legs.length,
    "list each flight and date only once",
  );

export const passengerList = z
  .array(
    z.object({ first_name: z.string(), last_name: z.string(), dob: z.string().describe("Birth date, as YYYY-MM-DD.") }),
  )
  .min(1);

export const paymentList = z.array(
  z.object({
    payment_id: z.string().describe("The id of a payment method on the customer's profile."),
    amount: count("The dollars to take from it."),
  }),
);

export const settlementMethod = z
  .string()
  .describe("The id of the credit card or gift card on the profile that pays the charge or receives the refund.");

export const bagCounts = {
  total_baggages: count("All checked bags on the reservation, free and paid."),
  nonfree_baggages: z.preprocess(fromBoolean, z.int().nonnegative().describe("How many of those bags are paid for.")),
};

export const certificateAmount = advertised(
  "integer",
  "The certificate's value in dollars.",
  z.preprocess((value) => (typeof value === "string" ? Number(value) : value), z.number().positive()),
);
