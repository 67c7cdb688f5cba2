import type { Domain } from "../../src/define.js";
import { findUser } from "./records.js";

const USER_ID = /\b[a-z]+(?:_[a-z]+)+_\d+\b/g;

export const conduct: Domain["conduct"] = {
  // The last one counts, as in "not a_b_1, I meant a_b_2".
  identifies: (said, { db }) =>
    said
      .toLowerCase()
      .match(USER_ID)
      ?.findLast((id) => findUser(db, id)),
  verification: (customer) => ({ tool: "get_user_details", arguments: { user_id: customer } }),
};
