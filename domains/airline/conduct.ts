import type { Domain } from "tausim";
import { findUser } from "./records.js";

const USER_ID = /\b[a-z]+(?:_[a-z]+)+_\d+\b/gi;
const OF_SOMEONE_ELSE =
  /\b(?:his|her|their|(?!it|that|here)[a-z]+['’]s) (?:own )?(?:user ?)?(?:id|account|profile)(?: id)?(?: is|,|:)?\W*$/i;

/** The user ids that a caller gives as their own, in order. "My sister's id is …" is not one. */
export function ownUserIdsIn(said: string): string[] {
  return [...said.matchAll(USER_ID)]
    .filter(({ index }) => !OF_SOMEONE_ELSE.test(said.slice(Math.max(0, index - 60), index)))
    .map(([id]) => id.toLowerCase());
}

export const conduct: Domain["conduct"] = {
  identifies: (said, { db }) => ownUserIdsIn(said).findLast((id) => findUser(db, id)),
  verification: (customer) => ({ tool: "get_user_details", arguments: { user_id: customer } }),
};
