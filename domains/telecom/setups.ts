import { z } from "zod";
import { type Db, defineFunction, ToolError } from "../../src/define.js";
import { billsByCustomer, charge, insertBill, lineById, ownedLine, planOf, TODAY } from "./carrier.js";
import { appByName, search, setAirplaneMode, theApn, thePhone, theSurroundings } from "./handset.js";
import { type Bill, PERMISSIONS } from "./schema.js";
import { appInput, lineInput, noInput } from "./tools/inputs.js";

const step = (name: string, run: (db: Db) => void) =>
  defineFunction({ name, input: noInput, run: (_, { db }) => run(db) });

const suspendForOverdueBill = defineFunction({
  name: "suspend_line_for_overdue_bill",
  input: lineInput.extend({ new_bill_id: z.string(), contract_ended: z.boolean() }),
  run({ new_bill_id, contract_ended, ...input }, { db }) {
    const line = ownedLine(db, input);
    const price = planOf(db, line).price_per_month;
    if (line.status !== "Active") throw new ToolError(`Line ${line.line_id} is not Active.`);
    if (price <= 0) throw new ToolError(`Plan ${line.plan_id} is free, so no bill can be overdue.`);
    if (billsByCustomer.all(db, input.customer_id).some((bill) => bill.status === "Overdue")) {
      throw new ToolError(`Customer ${input.customer_id} already has an overdue bill.`);
    }
    const bill: Bill = {
      bill_id: new_bill_id,
      customer_id: input.customer_id,
      period_start: "2025-01-01",
      period_end: "2025-01-31",
      issue_date: "2025-01-01",
      total_due: 0,
      due_date: "2025-01-15",
      status: "Overdue",
    };
    insertBill(db, bill);
    charge(db, bill, `Monthly plan for line ${line.line_id}`, price);
    lineById.update(db, line.line_id, {
      status: "Suspended",
      suspension_start_date: TODAY,
      ...(contract_ended && { contract_end_date: "2025-01-31" }),
    });
  },
});

export const setups = [
  defineFunction({
    name: "set_user_info",
    input: z.strictObject({ name: z.string(), phone_number: z.string() }),
    run: (caller, { db }) => theSurroundings.update(db, caller),
  }),
  defineFunction({
    name: "set_user_location",
    input: z.strictObject({ abroad: z.boolean() }),
    run: ({ abroad }, { db }) => theSurroundings.update(db, { is_abroad: abroad }),
  }),
  step("simulate_network_search", search),
  step("turn_airplane_mode_on", (db) => setAirplaneMode(db, true)),
  step("turn_airplane_mode_off", (db) => setAirplaneMode(db, false)),
  step("unseat_sim_card", (db) => search(db, { sim_card_missing: true })),
  defineFunction({
    name: "lock_sim_card",
    input: z.strictObject({ mode: z.enum(["pin", "puk"]) }),
    run: ({ mode }, { db }) => search(db, { sim_card_status: `locked_${mode}` }),
  }),
  step("turn_data_on", (db) => thePhone.update(db, { data_enabled: true })),
  step("turn_data_off", (db) => search(db, { data_enabled: false })),
  step("turn_roaming_on", (db) => search(db, { roaming_enabled: true })),
  step("turn_roaming_off", (db) => search(db, { roaming_enabled: false })),
  step("turn_data_saver_mode_on", (db) => thePhone.update(db, { data_saver_mode: true })),
  step("turn_data_saver_mode_off", (db) => thePhone.update(db, { data_saver_mode: false })),
  step("break_apn_settings", (db) => {
    theApn.update(db, { apn_name: "broken" });
    search(db);
  }),
  step("break_apn_mms_setting", (db) => theApn.update(db, { mmsc_url: null })),
  step("break_vpn", (db) => thePhone.update(db, { vpn_connected: true, vpn_performance: "poor" })),
  defineFunction({
    name: "set_wifi_calling",
    input: z.strictObject({ enabled: z.boolean(), mms_over_wifi: z.boolean().nullish() }),
    run: ({ enabled, mms_over_wifi }, { db }) =>
      thePhone.update(db, {
        wifi_calling_enabled: enabled,
        wifi_calling_mms_over_wifi: mms_over_wifi ?? thePhone.get(db).wifi_calling_mms_over_wifi,
      }),
  }),
  defineFunction({
    name: "remove_app_permission",
    input: appInput.extend({ permission: z.string() }),
    run({ app_name, permission }, { db }) {
      const known = PERMISSIONS.find((candidate) => candidate === permission.toLowerCase());
      if (known) appByName.update(db, app_name, { [known]: false });
    },
  }),
  defineFunction({
    name: "set_data_usage",
    input: lineInput.extend({ data_used_gb: z.number() }),
    run: ({ data_used_gb, ...line }, { db }) => lineById.update(db, ownedLine(db, line).line_id, { data_used_gb }),
  }),
  suspendForOverdueBill,
];
