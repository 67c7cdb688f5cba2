import type { JsonObject } from "../../../base/json.js";
import type { World } from "../../../env/world.js";
import type { DeedClaim } from "../../../language/deed-claims.js";
import { type Deed, termsOf } from "../../../language/deeds.js";
import { idsIn, idsOf, isDeed, objectsIn } from "./facts.js";
import { isPayment } from "./methods.js";
import type { Moment } from "./moment.js";
import { deedsShown, isAmong } from "./vocabulary.js";

/** The fields whose text tells what has happened to a record. */
const TELLING = /status|state|type|kind|note|reason|event|desc/i;

const flagOf = (record: JsonObject, things: string[]) =>
  Object.entries(record).find(([key, value]) => typeof value === "boolean" && things.some(isAmong(termsOf(key))));

/** What a record says of the things in a claim. A switch of their own says more than the record's status. */
function saysOf(record: JsonObject, things: string[], world: World): Deed[] {
  const fields = Object.entries(record);
  const flag = flagOf(record, things);
  if (flag) return flag[1] ? ["enable", ...deedsShown({ [flag[0]]: true }, world)] : ["disable"];
  return deedsShown(
    Object.fromEntries(fields.filter(([key, value]) => typeof value !== "string" || TELLING.test(key))),
    world,
  );
}

/** Whether a read showed the deed to be done already, on one of these records if any are named. */
export function wasShown({ deed, things, told }: DeedClaim, ids: string[], { world, facts }: Moment): boolean {
  const reads = facts.filter(
    (fact) => !isDeed(fact.tool) && (ids.length === 0 || ids.some((id) => idsOf(fact).has(id))),
  );
  const texts = reads.flatMap(({ result, party }) => (party === "agent" && typeof result === "string" ? result : []));
  if (deedsShown(texts, world).includes(deed)) return true;
  const all = reads.flatMap(({ result }) => objectsIn(result));
  const isNamed = (cell: unknown) => typeof cell !== "object" && idsIn(cell).some((id) => ids.includes(id));
  const named = all.filter((record) => Object.values(record).some(isNamed)).flatMap(objectsIn);
  const records = named.length > 0 ? named : all;
  const says = (record: JsonObject) => saysOf(record, things, world).includes(deed);
  if (deed === "charge" && records.some(isPayment)) return true;
  if (deed !== "enable" && deed !== "disable") return records.some(says);
  // Most records are active, so it must be one of the right kind, and being active is no sign of having been resumed.
  const fitting = records.filter((record) =>
    Object.keys(record).some((key) => things.some(isAmong(termsOf(key).slice(0, 1)))),
  );
  const needsFlag = told === "news" && deed === "enable";
  return (fitting.length > 0 ? fitting : records).some(
    (record) => says(record) && (!needsFlag || flagOf(record, things)),
  );
}
