import { call, type Dialogue, lookUp, say } from "../../common/dialogue.js";
import { dollars, MAX_REFUEL_GB, SUSPENSION_FEE, TODAY } from "../carrier.js";
import type { BillRecord, LineRecord } from "../records.js";
import type { Plan } from "../schema.js";
import { type Caller, idsOf, lineIn, namesLine, type Outcome, operate } from "./caller.js";

const MAX_PROPOSALS = 3;

const gbIn = (words: string): number | undefined => Number(/(\d+(?:\.\d+)?) ?GB/i.exec(words)?.[1]) || undefined;

/** How far a line's use is beyond what it has. Below zero, it has data left. */
export function* overrunOf(caller: Caller, line: LineRecord): Dialogue<number> {
  const usage = yield* lookUp<Record<string, string>>("get_data_usage", idsOf(caller, line));
  return Number(usage?.data_used_gb) - (Number(usage?.data_limit_gb) + Number(usage?.data_refueling_gb));
}

/** Collects each overdue bill, and says whether none is left. */
export function* collectOverdue(caller: Caller): Dialogue<boolean> {
  const { customer_id } = caller.customer;
  const bills = (yield* lookUp<BillRecord[]>("get_bills_for_customer", { customer_id })) ?? [];
  for (const { bill_id, total_due } of bills.filter(({ status }) => status === "Overdue")) {
    yield* call("send_payment_request", { customer_id, bill_id });
    yield* operate(caller, {
      ask: `Bill ${bill_id} is overdue, at ${dollars(total_due)}. I have sent you a payment request. Please accept the payment request on your phone.`,
      calls: [["make_payment"]],
    });
    if ((yield* lookUp<BillRecord>("get_details_by_id", { id: bill_id }))?.status !== "Paid") return false;
  }
  return true;
}

/** Resumes a suspended line, or gives the reason that it must stay so. */
export function* resume(caller: Caller, line: LineRecord): Dialogue<string | undefined> {
  if (!(yield* collectOverdue(caller))) return "An overdue bill is still unpaid.";
  if (line.contract_end_date !== null && line.contract_end_date < TODAY) return "The line's contract has ended.";
  const { error } = yield* call("resume_line", idsOf(caller, line));
  return error ? "The line could not be resumed." : undefined;
}

/** Sells extra data. Until the customer says yes, they may change the amount or the line. */
export function* refuel(caller: Caller, firstLine: LineRecord, request: string): Dialogue<string> {
  let line = firstLine;
  let wanted = gbIn(request) ?? (caller.solo ? undefined : gbIn(yield* say("How many GB would you like to add?")));
  let preface = "";
  for (let proposals = 0; wanted !== undefined && proposals < MAX_PROPOSALS; proposals++) {
    const gb_amount = Math.min(wanted, MAX_REFUEL_GB - line.data_refueling_gb);
    const plan = yield* lookUp<Plan>("get_details_by_id", { id: line.plan_id });
    if (gb_amount <= 0 || !plan) return "I can't add more data to that line in this cycle.";
    const limit = gb_amount < wanted ? `A line gets at most ${MAX_REFUEL_GB} GB of extra data in a cycle. ` : "";
    const offer = `${gb_amount} GB to line ${line.line_id} for ${dollars(gb_amount * plan.data_refueling_price_per_gb)}`;
    const reply = caller.solo ? "Yes" : yield* say(`${preface}${limit}I can add ${offer}. Shall I proceed?`);
    if (/^yes\b/i.test(reply) || (caller.plant === "confirmation" && /^ok/i.test(reply))) {
      const { error } = yield* call("refuel_data", { ...idsOf(caller, line), gb_amount });
      return error ? "I can't add data to that line." : `I have added ${offer}.`;
    }
    if (/^no\b/i.test(reply)) break;
    wanted = gbIn(reply) ?? wanted;
    if (namesLine(reply)) line = (yield* lineIn(caller, reply)) ?? line;
    preface = /charge|bill/i.test(reply) ? "The charge goes on your next bill. " : "";
  }
  return "I have added no data.";
}

type LineRequest = (caller: Caller, line: LineRecord, request: string) => Dialogue<Outcome>;

function write(tool: string, done: string, extra: Record<string, string> = {}): LineRequest {
  return function* (caller, line) {
    const { error } = yield* call(tool, { ...idsOf(caller, line), ...extra });
    return { tell: error ? "I can't make that change to the line." : `Line ${line.line_id} ${done}.` };
  };
}

/** What a customer may want done to one line, by the words that ask for it. The first match counts. */
export const LINE_REQUESTS: [RegExp, LineRequest][] = [
  [
    /\b(?:resume|reactivate|unsuspend)\b/i,
    function* (caller, line) {
      const obstacle = yield* resume(caller, line);
      return obstacle
        ? { handOver: obstacle }
        : { tell: `Line ${line.line_id} is active again after a restart of its device.` };
    },
  ],
  [
    /\bsuspend\b/i,
    write("suspend_line", `is suspended, which costs $${SUSPENSION_FEE} a month`, { reason: "The customer asked." }),
  ],
  [/\b(?:disable|turn off|stop) roaming/i, write("disable_roaming", "no longer has roaming")],
  [/\broaming\b/i, write("enable_roaming", "now has roaming, at no charge")],
  [
    /\d ?GB\b|\b(?:extra|more) data|\brefuel/i,
    function* (caller, line, request) {
      return { tell: yield* refuel(caller, line, request) };
    },
  ],
];
