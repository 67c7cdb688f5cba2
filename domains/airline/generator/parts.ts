import type { Action, JsonObject, ScriptInput } from "../../../src/define.js";
import { cityName, dayName } from "../words.js";
import type { Customer, Trip } from "./database.js";
import { startOf } from "./trips.js";

export type Line = Exclude<ScriptInput["lines"][number], string>;

/** One matter that a customer raises: told as a scenario, spoken as a script, and solved. */
export interface Part {
  story: string;
  lines: [Line, ...Line[]];
  /** What the customer asks for, allowed or not, from what they know and never from the solution. A question has none. */
  wants: string[];
  /** The customer is willing to be passed to a person for this. */
  acceptsTransfer?: boolean;
  actions: Action[];
  /** Another solution that the policy allows and that ends in a different state. */
  alternative?: Action[];
  /** Dollar amounts that the customer asks to be told. */
  figures?: number[];
  /** The story says by itself when this comes up. */
  continues?: boolean;
}

/** A part that changes something. */
export interface Errand extends Part {
  /** Negative for a refund. */
  cost: number;
}

/** The same thing as a scenario tells it and as a script says it. */
export interface Wording {
  story: string;
  say: string;
}

/** The wording of a request, and what it asks for. */
export type Request = Wording & Pick<Part, "wants">;

export const action = (tool: string, args: JsonObject): Action => ({ tool, arguments: args });

export const readProfile = ({ profile }: Customer): Action => action("get_user_details", { user_id: profile.user_id });

export const readTrip = ({ reservation_id }: Trip): Action => action("get_reservation_details", { reservation_id });

export function readStatuses({ flights }: Trip): Action[] {
  return flights.map(({ flight_number, date }) => action("get_flight_status", { flight_number, date }));
}

/** Turns a customer's phrase into the scenario's: "the card I paid with" into "the card you paid with". */
export function yours(phrase: string): string {
  return phrase.replace(/\bmy\b/g, "your").replace(/\b(?:I|me)\b/g, "you");
}

/** How a customer refers to a trip. */
export function tripName({ trips }: Customer, trip: Trip): string {
  if (trip.knowsId) return `reservation ${trip.reservation_id}`;
  const hasTwin = trips.filter(({ destination }) => destination === trip.destination).length > 1;
  return `my ${hasTwin ? `${dayName(startOf(trip))} ` : ""}trip to ${cityName(trip.destination)}`;
}

/** A request about one trip. The agent has to read the reservation, and may ask which one it is. */
export function about(
  customer: Customer,
  trip: Trip,
  { story, say, wants, facts, actions = [] }: Request & Pick<Line, "facts"> & { actions?: Action[] },
): Part {
  const id = trip.knowsId ? trip.reservation_id : `I don't have the code with me. It's ${tripName(customer, trip)}.`;
  return {
    story,
    lines: [{ say, facts: { "reservation id": id, ...facts } }],
    wants,
    actions: [readTrip(trip), ...actions],
  };
}

/** Puts words before a request. With `on`, the request also waits for that moment. */
export function prefaced<P extends Part>({ story, say, on }: Wording & Pick<Line, "on">, part: P): P {
  const [first, ...rest] = part.lines;
  const lines = [{ ...first, say: `${say} ${first.say}`, on }, ...rest];
  return { ...part, story: `${story} ${part.story}`, lines, continues: true };
}

/** Adds words to a request. */
export function extended<P extends Part>(part: P, { story, say }: Wording): P {
  const [first, ...rest] = part.lines;
  return { ...part, story: `${part.story} ${story}`, lines: [{ ...first, say: `${first.say} ${say}` }, ...rest] };
}

/** Adds a reaction to what the agent does with a request. */
export function followed<P extends Part>(part: P, { story, ...line }: Wording & Line): P {
  return { ...part, story: `${part.story} ${story}`, lines: [...part.lines, line] };
}

/** A request that is made but not carried out. */
export function dropped({ story, lines, wants, actions }: Part): Part {
  return { story, lines, wants, actions: actions.filter((step) => !isWrite(step)) };
}

export function isWrite({ tool }: Action): boolean {
  return /^(?:book|cancel|update|send)_/.test(tool);
}

/** The customer also wants to hear what the errand costs or refunds: a total, which the policy has said as one figure. */
export function withFigure(errand: Errand): Errand {
  if (errand.cost === 0) return errand;
  const what = errand.cost > 0 ? "total charge" : "total refund";
  const question = {
    story: `You want to be told the ${what}.`,
    say: `Please tell me the ${what} as well.`,
  };
  return { ...extended(errand, question), figures: [Math.abs(errand.cost)] };
}
