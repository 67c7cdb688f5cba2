import { defineDomain } from "../../src/define.js";
import { calculate } from "../common/calculate.js";
import { transferToHumanAgents } from "../common/transfer.js";
import { generate } from "./generator/index.js";
import { invariants } from "./invariants.js";
import { profileRecord } from "./records.js";
import { referenceAgent } from "./reference/index.js";
import { schema } from "./schema.js";
import { tau2 } from "./tau2.js";
import { findUserIdByEmail, reads } from "./tools/reads.js";
import { writes } from "./tools/writes.js";

export default defineDomain({
  name: "retail",
  schema,
  tools: [...reads, ...writes, calculate, transferToHumanAgents],
  policy: { file: "policy.md" },
  seed: "seed",
  tasks: "tasks.json",
  budgets: "budgets.json",
  invariants,
  conduct: {
    verification: (customer, { db }) => ({
      tool: findUserIdByEmail.name,
      arguments: { email: profileRecord(db, customer).email },
    }),
  },
  referenceAgent,
  generate,
  tau2,
});
