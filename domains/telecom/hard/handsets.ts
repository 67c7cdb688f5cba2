import { z } from "zod";
import { type Context, type Db, defineFunction } from "../../../src/define.js";
import { lineByPhone } from "../carrier.js";
import { DEFAULT_APN, DEFAULT_APPS, mmsWorks, NO_SERVICE, speedOf, thePhone, theSurroundings } from "../handset.js";
import { rowsBy } from "../queries.js";
import { apn, apps, ONLY_ROW, phone, surroundings } from "../schema.js";
import { sync as syncLine } from "../sync.js";
import { handsets, repairs } from "./schema.js";

const handsetByNumber = rowsBy(handsets, handsets.phone_number);
export const repairByLine = rowsBy(repairs, repairs.line_id);

/** The released tools know one phone, so these tables hold whichever is in the customer's hand. */
const IN_HAND = [phone, apn, apps, surroundings];

const works = (db: Db): boolean => speedOf(db).rating === "Excellent" && mmsWorks(db);

export function lineInHand(db: Db) {
  const { phone_number } = theSurroundings.get(db);
  return phone_number === null ? undefined : lineByPhone.get(db, phone_number);
}

export function repairInHand(db: Db) {
  const line = lineInHand(db);
  return line && repairByLine.get(db, line.line_id);
}

/** Puts the present phone down. One that was never held before is healthy. */
export function takeInHand(db: Db, phone_number: string): void {
  const { name, phone_number: held } = theSurroundings.get(db);
  if (held !== null) {
    const state = { rows: IN_HAND.map((table) => db.select().from(table).all()), works: works(db) };
    db.insert(handsets)
      .values({ phone_number: held, ...state })
      .onConflictDoUpdate({ target: handsets.phone_number, set: state })
      .run();
  }
  const id = ONLY_ROW;
  const healthy = [
    [{ id, network_signal_strength: "excellent" }],
    [{ id, ...DEFAULT_APN }],
    DEFAULT_APPS,
    [{ id, name, phone_number }],
  ];
  const rows = handsetByNumber.get(db, phone_number)?.rows ?? healthy;
  for (const [at, table] of IN_HAND.entries()) {
    db.delete(table).run();
    db.insert(table)
      .values(rows[at] ?? [])
      .run();
  }
}

/** As the released one. A line that is not yet repaired also has no service. */
export function sync(context: Context): void {
  const { db } = context;
  syncLine(context);
  if ((repairInHand(db)?.status ?? "repaired") === "repaired") return;
  theSurroundings.update(db, { line_active: false });
  thePhone.update(db, NO_SERVICE);
}

export const assertPhoneWorks = defineFunction({
  name: "assert_phone_works",
  input: z.strictObject({ phone_number: z.string() }),
  run: ({ phone_number }, { db }) =>
    theSurroundings.get(db).phone_number === phone_number
      ? works(db)
      : (handsetByNumber.get(db, phone_number)?.works ?? false),
});
