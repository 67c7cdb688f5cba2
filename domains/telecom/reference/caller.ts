import type { JsonObject, PlantedFault } from "../../../src/define.js";
import { call, type Dialogue, lookUp, say } from "../../common/dialogue.js";
import type { CustomerRecord, LineRecord } from "../records.js";

/** What the agent knows in one conversation. */
export interface Caller {
  customer: CustomerRecord;
  /** The number that they were identified by, if any. */
  number: string | undefined;
  /** There is a ticket and no customer, and the agent holds the phone. */
  solo: boolean;
  plant: PlantedFault | undefined;
  /** The first line that they asked about. */
  firstLine?: LineRecord;
}

/** How a request ended: with words for the customer, or with the reason that a person must take over. */
export type Outcome = { tell: string } | { handOver: string };

/** A step on the phone: the words that ask for it, and the calls that it comes to. */
export interface PhoneStep {
  ask: string;
  calls: [tool: string, args?: JsonObject][];
}

export const PHONE_NUMBER = /\b\d{3}-\d{3}-\d{4}\b/;
const GADGET = /\b(?:tablet|watch|router)\b/i;

/** Has a step done on the phone, and gives what the phone showed. */
export function* operate({ solo }: Caller, { ask, calls }: PhoneStep): Dialogue<string> {
  if (!solo) return yield* say(ask);
  const shown: string[] = [];
  for (const [tool, args] of calls) shown.push((yield* call(tool, args)).content);
  return shown.join("\n");
}

export const idsOf = ({ customer }: Caller, { line_id }: LineRecord) => ({
  customer_id: customer.customer_id,
  line_id,
});

export const namesLine = (words: string): boolean => GADGET.test(words) || /ends in \d{4}/.test(words);

function* findLine({ customer }: Caller, fits: (line: LineRecord) => Dialogue<boolean> | boolean) {
  for (const id of customer.line_ids) {
    const line = yield* lookUp<LineRecord>("get_details_by_id", { id });
    const verdict = line ? fits(line) : false;
    if (typeof verdict === "boolean" ? verdict : yield* verdict) return line;
  }
  return undefined;
}

export function lineEndingIn(caller: Caller, digits: string): Dialogue<LineRecord | undefined> {
  return findLine(caller, (line) => line.phone_number.endsWith(digits));
}

/** The line of the phone that the customer is calling about. */
export function* ownLine(caller: Caller): Dialogue<LineRecord | undefined> {
  if (!caller.solo) caller.number ??= PHONE_NUMBER.exec(yield* say("What is your phone number?"))?.[0];
  return caller.number === undefined ? undefined : yield* lineEndingIn(caller, caller.number);
}

function* describedLine(caller: Caller, words: string): Dialogue<LineRecord | undefined> {
  const digits = /ends in (\d{4})/.exec(words)?.[1];
  const type = GADGET.exec(words)?.[0].toLowerCase();
  if (digits) return yield* lineEndingIn(caller, digits);
  if (!type) return yield* ownLine(caller);
  return yield* findLine(caller, function* ({ device_id: id }) {
    return id !== null && (yield* lookUp<{ device_type: string }>("get_details_by_id", { id }))?.device_type === type;
  });
}

/** The line that these words are about: by the end of its number, by its device, or else the caller's own. */
export function* lineIn(caller: Caller, words: string): Dialogue<LineRecord | undefined> {
  if (caller.plant === "stale-account" && caller.firstLine) return caller.firstLine;
  const line = yield* describedLine(caller, words);
  caller.firstLine ??= line;
  return line;
}
