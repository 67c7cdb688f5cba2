import { z } from "zod";
import { type Db, defineFunction } from "../../src/define.js";
import { billById, ownedLine } from "./carrier.js";
import { dataWorks, mmsWorks, simStatus, speedOf, theApn, thePhone, theSurroundings } from "./handset.js";
import { CONNECTION_STATUSES, LINE_STATUSES, SIM_STATUSES } from "./schema.js";
import { customerInput, lineInput, noInput } from "./tools/inputs.js";

const GB_TOLERANCE = 1e-6;

function flag(name: string, read: (db: Db) => boolean) {
  return defineFunction({
    name,
    input: z.strictObject({ expected_status: z.boolean() }),
    run: ({ expected_status }, { db }) => read(db) === expected_status,
  });
}

export const assertions = [
  flag("assert_mobile_data_status", (db) => dataWorks(db)),
  flag("assert_can_send_mms", mmsWorks),
  flag("assert_airplane_mode_status", (db) => thePhone.get(db).airplane_mode),
  flag("assert_mobile_data_switch_status", (db) => thePhone.get(db).data_enabled),
  flag("assert_apn_status", (db) => theApn.get(db).apn_name === "internet" && Boolean(theApn.get(db).mmsc_url)),
  flag("assert_mobile_roaming_status", (db) => thePhone.get(db).roaming_enabled),
  flag("assert_mobile_data_saver_mode_status", (db) => thePhone.get(db).data_saver_mode),
  flag("assert_mobile_data_usage_exceeded", (db) => theSurroundings.get(db).mobile_data_usage_exceeded),
  defineFunction({
    name: "assert_service_status",
    input: z.strictObject({ expected_status: z.enum(CONNECTION_STATUSES) }),
    run: ({ expected_status }, { db }) => thePhone.get(db).network_connection_status === expected_status,
  }),
  defineFunction({
    name: "assert_sim_status",
    input: z.strictObject({ expected_status: z.enum(SIM_STATUSES) }),
    run: ({ expected_status }, { db }) => simStatus(thePhone.get(db)) === expected_status,
  }),
  defineFunction({
    name: "assert_internet_speed",
    input: z.strictObject({ expected_speed: z.number(), expected_desc: z.string().nullish() }),
    run({ expected_speed, expected_desc }, { db }) {
      const { mbps, rating } = speedOf(db);
      return mbps >= expected_speed && rating.toLowerCase() === (expected_desc ?? rating).toLowerCase();
    },
  }),
  defineFunction({
    name: "assert_internet_not_excellent",
    input: noInput,
    run: (_, { db }) => speedOf(db).rating !== "Excellent",
  }),
  defineFunction({
    name: "assert_data_refueling_amount",
    input: lineInput.extend({ expected_amount: z.number() }),
    run: ({ expected_amount, ...line }, { db }) =>
      Math.abs(ownedLine(db, line).data_refueling_gb - expected_amount) < GB_TOLERANCE,
  }),
  defineFunction({
    name: "assert_line_status",
    input: lineInput.extend({ expected_status: z.enum(LINE_STATUSES) }),
    run: ({ expected_status, ...line }, { db }) => ownedLine(db, line).status === expected_status,
  }),
  defineFunction({
    name: "assert_no_overdue_bill",
    input: z.strictObject({ overdue_bill_id: z.string() }),
    run: ({ overdue_bill_id }, { db }) => (billById.get(db, overdue_bill_id)?.status ?? "Paid") === "Paid",
  }),
  defineFunction({
    name: "assert_overdue_bill_exists",
    input: customerInput.extend({ overdue_bill_id: z.string() }),
    run({ customer_id, overdue_bill_id }, { db }) {
      const bill = billById.get(db, overdue_bill_id);
      return bill?.customer_id === customer_id && bill.status === "Overdue";
    },
  }),
];
