import { defineDomain } from "../../../src/define.js";
import { calculate } from "../../common/calculate.js";
import { compose, type Kit } from "../../common/hard/compose.js";
import { transferToHumanAgents } from "../../common/transfer.js";
import telecom from "../index.js";
import { phoneTables } from "../schema.js";
import type { Account } from "./account.js";
import { newCaller } from "./caller.js";
import { charter } from "./charter.js";
import { unsentRequest } from "./conduct.js";
import { assertPhoneWorks, sync } from "./handsets.js";
import { callAudit, overageAudit, planAudit, roamingAudit } from "./parts/audits.js";
import { replacements, upgrade } from "./parts/devices.js";
import { closeLines, pause, secondThoughts } from "./parts/leaving.js";
import { outageCredits } from "./parts/outages.js";
import { paymentPlan } from "./parts/payment-plan.js";
import { cutOff, noData, repair } from "./parts/phones.js";
import { bestPlans } from "./parts/plans.js";
import { stopSubscriptions } from "./parts/subscriptions.js";
import { travelPasses } from "./parts/travel.js";
import { seedOf } from "./rows.js";
import { handsets, repairs, schema } from "./schema.js";
import { followRequest, phoneTools } from "./tools/phone.js";
import { readTools } from "./tools/reads.js";
import { repairWrites } from "./tools/repairs.js";
import { accountWrites } from "./tools/writes.js";

const released = (...names: string[]) => telecom.tools.filter(({ name }) => names.includes(name));

const writeTools = [...accountWrites, ...repairWrites, ...released("send_payment_request", "enable_roaming")];

export const kit: Kit<Account> = {
  charter,
  parts: [
    roamingAudit,
    callAudit,
    overageAudit,
    planAudit,
    outageCredits,
    stopSubscriptions,
    travelPasses,
    closeLines,
    pause,
    replacements,
    secondThoughts,
    bestPlans,
    upgrade,
    paymentPlan,
    noData,
    cutOff,
    repair,
  ],
  writes: writeTools.map(({ name }) => name),
  newCaller,
};

export default defineDomain({
  name: "telecom-hard",
  schema,
  tools: [
    ...released("get_customer_by_phone", "get_customer_by_id", "get_customer_by_name", "get_bills_for_customer"),
    ...readTools,
    ...writeTools,
    calculate,
    transferToHumanAgents,
    ...phoneTools,
  ],
  now: telecom.now,
  policy: { file: "policy.md" },
  documents: "documents.jsonl",
  seed: "seed",
  tasks: "tasks.json",
  budgets: "budgets.json",
  // A phone can be put right in many ways, and a repair can be started again, so only their outcomes count.
  uncompared: [...Object.values(phoneTables), handsets, repairs.log, repairs.fumbles],
  setups: telecom.setups,
  assertions: [assertPhoneWorks],
  sync,
  invariants: telecom.invariants,
  conduct: { ...telecom.conduct, rules: [unsentRequest] },
  followRequest,
  generate(options) {
    const { documents, accountNotes, composed } = compose(kit, options);
    const seed = { ...seedOf(composed.map(({ account }) => account)), accountNotes };
    return { documents, seed, tasks: composed.map(({ task }) => task) };
  },
});
