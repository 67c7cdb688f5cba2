import { defineDomain } from "../../src/define.js";
import { transferToHumanAgents } from "../common/transfer.js";
import { assertions } from "./assertions.js";
import { NOW } from "./carrier.js";
import { followRequest } from "./customer/follow-request.js";
import { withSynonyms } from "./customer/synonyms.js";
import { generate } from "./generator/index.js";
import { invariants } from "./invariants.js";
import { referenceAgent } from "./reference/index.js";
import { phoneTables, schema } from "./schema.js";
import { setups } from "./setups.js";
import { sync } from "./sync.js";
import { tau2 } from "./tau2.js";
import { accountTools } from "./tools/account.js";
import { lookupTools } from "./tools/lookups.js";
import { phoneActions } from "./tools/phone-actions.js";
import { phoneChecks } from "./tools/phone-checks.js";

export default defineDomain({
  name: "telecom",
  schema,
  tools: [
    ...lookupTools,
    ...accountTools,
    transferToHumanAgents,
    ...[...phoneChecks, ...phoneActions].map(withSynonyms),
  ],
  now: NOW,
  policy: { file: "policy.md" },
  soloPolicy: { file: "solo-policy.md" },
  seed: "seed",
  tasks: "tasks.json",
  budgets: "budgets.json",
  // A phone can be put right in many ways, so assertions judge it.
  uncompared: Object.values(phoneTables),
  setups,
  assertions,
  sync,
  invariants,
  conduct: { verification: (customer_id) => ({ tool: "get_customer_by_id", arguments: { customer_id } }) },
  followRequest,
  referenceAgent,
  generate,
  tau2,
});
