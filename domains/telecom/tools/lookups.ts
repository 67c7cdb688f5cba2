import { z } from "zod";
import { type Db, defineTool, ToolError } from "../../../src/define.js";
import {
  billById,
  billsByCustomer,
  CYCLE_END,
  customerById,
  customerOf,
  customersByBirth,
  customersByPhone,
  deviceById,
  found,
  lineById,
  lineByPhone,
  linesByDevice,
  ownedLine,
  planById,
  planOf,
} from "../carrier.js";
import { billRecord, customerRecord, lineRecord, numericText } from "../records.js";
import { customerInput, lineInput, namedCustomer } from "./inputs.js";

const getCustomerByPhone = defineTool({
  name: "get_customer_by_phone",
  description: "Find a customer by their contact number or by the number of any of their lines.",
  effect: "read",
  input: z.strictObject({ phone_number: z.string().describe("Written with hyphens, such as 555-201-0147.") }),
  run({ phone_number }, { db }) {
    const owner = lineByPhone.get(db, phone_number)?.customer_id;
    const customer = owner ? customerById.get(db, owner) : customersByPhone.get(db, phone_number);
    return customerRecord(db, found(customer, `customer with the number ${phone_number}`));
  },
  verifies: (_, customer) => customer.customer_id,
  concerns: (_, customer) => customer.customer_id,
});

const getCustomerById = defineTool({
  name: "get_customer_by_id",
  description: "Get a customer's record, with the ids of their lines and bills.",
  effect: "read",
  input: customerInput,
  run: ({ customer_id }, { db }) => customerRecord(db, customerOf(db, customer_id)),
  verifies: namedCustomer,
  concerns: namedCustomer,
});

const getCustomerByName = defineTool({
  name: "get_customer_by_name",
  description: "List the customers who have this full name and this date of birth. The list may be empty.",
  effect: "read",
  input: z.strictObject({
    full_name: z.string().describe("First and last name. Case does not matter."),
    dob: z.string().describe("Date of birth as YYYY-MM-DD."),
  }),
  run: ({ full_name, dob }, { db }) =>
    customersByBirth
      .all(db, dob)
      .filter((customer) => customer.full_name.toLowerCase() === full_name.toLowerCase())
      .map((customer) => customerRecord(db, customer)),
  verifies: (_, [only, another]) => (another ? undefined : only?.customer_id),
  concerns: (_, [first]) => first?.customer_id,
});

interface RecordKind {
  read(db: Db, id: string): object;
  owner(db: Db, id: string): string | null | undefined;
}

const KIND_BY_INITIAL: Record<string, RecordKind> = {
  L: {
    read: (db, id) => lineRecord(found(lineById.get(db, id), `line ${id}`)),
    owner: (db, id) => lineById.get(db, id)?.customer_id,
  },
  D: {
    read: (db, id) => found(deviceById.get(db, id), `device ${id}`),
    owner: (db, id) => linesByDevice.get(db, id)?.customer_id,
  },
  B: {
    read: (db, id) => billRecord(db, found(billById.get(db, id), `bill ${id}`)),
    owner: (db, id) => billById.get(db, id)?.customer_id,
  },
  C: { read: (db, id) => customerRecord(db, customerOf(db, id)), owner: (_, id) => id },
  P: { read: (db, id) => found(planById.get(db, id), `plan ${id}`), owner: () => undefined },
};

const getDetailsById = defineTool({
  name: "get_details_by_id",
  description: "Get the record of a line, device, bill, customer or plan.",
  effect: "read",
  input: z.strictObject({
    id: z.string().describe("Begins with L for a line, D a device, B a bill, C a customer or P a plan."),
  }),
  run({ id }, { db }) {
    const kind = KIND_BY_INITIAL[id.charAt(0)];
    if (!kind) throw new ToolError(`"${id}" is not an id. Ids begin with L, D, B, C or P.`);
    return kind.read(db, id);
  },
  concerns: ({ id }, _, { db }) => KIND_BY_INITIAL[id.charAt(0)]?.owner(db, id) ?? undefined,
});

const getBillsForCustomer = defineTool({
  name: "get_bills_for_customer",
  description: "List a customer's bills, the most recently issued first.",
  effect: "read",
  input: customerInput.extend({ limit: z.int().nonnegative().default(12).describe("The most bills to return.") }),
  run: ({ customer_id, limit }, { db }) =>
    billsByCustomer
      .all(db, customerOf(db, customer_id).customer_id)
      .sort((a, b) => b.issue_date.localeCompare(a.issue_date))
      .slice(0, limit)
      .map((bill) => billRecord(db, bill)),
  concerns: namedCustomer,
});

const getDataUsage = defineTool({
  name: "get_data_usage",
  description: "Get a line's data use in this billing cycle, its plan's allowance and the extra data bought, in GB.",
  effect: "read",
  input: lineInput,
  run(input, { db }) {
    const line = ownedLine(db, input);
    return {
      line_id: line.line_id,
      data_used_gb: numericText(line.data_used_gb),
      data_limit_gb: numericText(planOf(db, line).data_limit_gb),
      data_refueling_gb: numericText(line.data_refueling_gb),
      cycle_end_date: CYCLE_END,
    };
  },
  concerns: namedCustomer,
});

export const lookupTools = [
  getCustomerByPhone,
  getCustomerById,
  getCustomerByName,
  getDetailsById,
  getBillsForCustomer,
  getDataUsage,
];
