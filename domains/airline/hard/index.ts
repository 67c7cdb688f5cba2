import { defineDomain } from "../../../src/define.js";
import { calculate } from "../../common/calculate.js";
import { compose, type Kit } from "../../common/hard/compose.js";
import { transferToHumanAgents } from "../../common/transfer.js";
import { conduct } from "../conduct.js";
import { NOW } from "../rules.js";
import { passengers } from "../schema.js";
import type { Account } from "./account.js";
import { newCaller } from "./caller.js";
import { charter } from "./charter.js";
import { invariants } from "./invariants.js";
import { networkOf } from "./network.js";
import { chooseAwards } from "./parts/awards.js";
import { bookTrips } from "./parts/booking.js";
import { cancelTrips } from "./parts/cancellation.js";
import { changeFlight, disruption, secondThoughts } from "./parts/changes.js";
import { bagAudit, seatAudit } from "./parts/charges.js";
import { delayClaims } from "./parts/delays.js";
import { expenseClaim } from "./parts/expenses.js";
import { addBags, addPets } from "./parts/extras.js";
import { fareDrop } from "./parts/fare-drop.js";
import { packCases } from "./parts/freight.js";
import { buyMiles, milesAudit, upgrades } from "./parts/miles.js";
import { nameFix } from "./parts/names.js";
import { bookTour } from "./parts/tour.js";
import { extendVouchers } from "./parts/vouchers.js";
import { seedOf } from "./rows.js";
import { schema } from "./schema.js";
import { accountTools } from "./tools/account.js";
import { readTools } from "./tools/reads.js";
import { tripTools } from "./tools/trips.js";

const writeTools = [...tripTools, ...accountTools];

export const kit: Kit<Account> = {
  charter,
  parts: [
    milesAudit,
    bagAudit,
    seatAudit,
    delayClaims,
    expenseClaim,
    cancelTrips,
    addBags,
    addPets,
    nameFix,
    changeFlight,
    buyMiles,
    extendVouchers,
    fareDrop,
    upgrades,
    disruption,
    secondThoughts,
    bookTrips,
    bookTour,
    packCases,
    chooseAwards,
  ],
  writes: writeTools.map(({ name }) => name),
  newCaller,
};

export default defineDomain({
  name: "airline-hard",
  schema,
  tools: [...readTools, ...writeTools, calculate, transferToHumanAgents],
  now: NOW,
  policy: { file: "policy.md" },
  documents: "documents.jsonl",
  seed: "seed",
  tasks: "tasks.json",
  budgets: "budgets.json",
  invariants,
  unordered: [passengers.position],
  conduct,
  generate(options) {
    const { documents, accountNotes, composed } = compose(kit, options);
    const { timetable } = networkOf(options);
    const accounts = composed.map(({ account }) => account);
    return {
      documents,
      seed: { ...seedOf(timetable, accounts), accountNotes },
      tasks: composed.map(({ task }) => task),
    };
  },
});
