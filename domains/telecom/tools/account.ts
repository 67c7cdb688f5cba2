import { z } from "zod";
import { type Db, defineTool, ToolError } from "../../../src/define.js";
import {
  billById,
  billsByCustomer,
  charge,
  customerOf,
  dollars,
  insertBill,
  lineById,
  ownedLine,
  planOf,
  SUSPENSION_FEE,
  TODAY,
} from "../carrier.js";
import { lineRecord, numericText } from "../records.js";
import type { Bill, Line } from "../schema.js";
import { customerInput, lineInput, namedCustomer } from "./inputs.js";

function changeLine(db: Db, line: Line, changes: Partial<Line>) {
  lineById.update(db, line.line_id, changes);
  return lineRecord({ ...line, ...changes });
}

const suspendLine = defineTool({
  name: "suspend_line",
  description: `Suspend an Active line, which ends its service. Holding it costs $${SUSPENSION_FEE} a month.`,
  effect: "write",
  input: lineInput.extend({ reason: z.string().describe("Why, in a few words.") }),
  run(input, { db }) {
    const line = ownedLine(db, input);
    if (line.status !== "Active")
      throw new ToolError(`Only an Active line can be suspended. This one is ${line.status}.`);
    return {
      message: `Line ${line.line_id} is suspended. Holding it costs $${SUSPENSION_FEE} a month.`,
      line: changeLine(db, line, { status: "Suspended", suspension_start_date: TODAY }),
    };
  },
  concerns: namedCustomer,
});

const resumeLine = defineTool({
  name: "resume_line",
  description: "Make a Suspended or Pending Activation line Active. It does not check bills or the contract.",
  effect: "write",
  input: lineInput,
  run(input, { db }) {
    const line = ownedLine(db, input);
    if (line.status !== "Suspended" && line.status !== "Pending Activation") {
      throw new ToolError(`Line ${line.line_id} is ${line.status}, so there is nothing to resume.`);
    }
    return {
      message: `Line ${line.line_id} is active again.`,
      line: changeLine(db, line, { status: "Active", suspension_start_date: null }),
    };
  },
  concerns: namedCustomer,
});

const sendPaymentRequest = defineTool({
  name: "send_payment_request",
  description:
    "Send a request to pay a bill to the customer's phone, and mark the bill Awaiting Payment. " +
    "A customer can have one open request. It does not check that the bill is overdue.",
  effect: "write",
  input: customerInput.extend({ bill_id: z.string().describe("The id of one of that customer's bills.") }),
  run({ customer_id, bill_id }, { db }) {
    const owned = billsByCustomer.all(db, customerOf(db, customer_id).customer_id);
    const open = owned.find((bill) => bill.status === "Awaiting Payment");
    if (open) throw new ToolError(`The request for bill ${open.bill_id} is still open. It must be paid first.`);
    if (!owned.some((bill) => bill.bill_id === bill_id)) {
      throw new ToolError(`Customer ${customer_id} has no bill ${bill_id}.`);
    }
    billById.update(db, bill_id, { status: "Awaiting Payment" });
    return `The customer has been sent a request to pay bill ${bill_id}.`;
  },
  concerns: namedCustomer,
});

function roamingTool(name: string, description: string, roaming_enabled: boolean) {
  const position = roaming_enabled ? "enabled" : "disabled";
  return defineTool({
    name,
    description,
    effect: "write",
    input: lineInput,
    run(input, { db }) {
      const line = ownedLine(db, input);
      if (line.roaming_enabled === roaming_enabled) return `Roaming was already ${position} on line ${line.line_id}.`;
      lineById.update(db, line.line_id, { roaming_enabled });
      return `Roaming is now ${position} on line ${line.line_id}.`;
    },
    concerns: namedCustomer,
  });
}

function draftBill(db: Db, customer_id: string): Bill {
  const owned = billsByCustomer.all(db, customer_id);
  const existing = owned.find((bill) => bill.status === "Draft");
  if (existing) return existing;
  const draft: Bill = {
    // Made from the account alone, so the order of other calls cannot change it.
    bill_id: `B${customer_id.slice(1)}${String(owned.length + 1).padStart(4, "0")}`,
    customer_id,
    period_start: "2025-03-01",
    period_end: "2025-03-31",
    issue_date: "2025-03-01",
    total_due: 0,
    due_date: "2025-03-15",
    status: "Draft",
  };
  insertBill(db, draft);
  return draft;
}

const refuelData = defineTool({
  name: "refuel_data",
  description: "Add data to an Active line for this cycle. The next bill is charged at the plan's price per GB.",
  effect: "write",
  input: lineInput.extend({ gb_amount: z.number().describe("How many GB to add.") }),
  run({ gb_amount, ...input }, { db }) {
    const line = ownedLine(db, input);
    if (gb_amount <= 0) throw new ToolError("gb_amount must be more than 0.");
    if (line.status !== "Active")
      throw new ToolError(`Only an Active line can be refuelled. This one is ${line.status}.`);
    const price = planOf(db, line).data_refueling_price_per_gb;
    const cost = gb_amount * price;
    const data_refueling_gb = line.data_refueling_gb + gb_amount;
    if (!Number.isFinite(cost + data_refueling_gb)) throw new ToolError("gb_amount is too large.");
    lineById.update(db, line.line_id, { data_refueling_gb });
    charge(db, draftBill(db, input.customer_id), `Extra data, ${gb_amount} GB at ${dollars(price)} per GB`, cost);
    return {
      message: `Line ${line.line_id} has ${gb_amount} GB more data, for ${dollars(cost)}.`,
      new_data_refueling_gb: numericText(data_refueling_gb),
      charge: numericText(cost),
    };
  },
  concerns: namedCustomer,
  needsConfirmation: true,
});

export const accountTools = [
  suspendLine,
  resumeLine,
  sendPaymentRequest,
  roamingTool("enable_roaming", "Allow a line to use data abroad. The phone has its own roaming switch too.", true),
  roamingTool("disable_roaming", "Stop a line from using data abroad.", false),
  refuelData,
];
