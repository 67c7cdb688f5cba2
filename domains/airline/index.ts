import { defineDomain } from "../../src/define.js";
import { calculate } from "../common/calculate.js";
import { transferToHumanAgents } from "../common/transfer.js";
import { conduct } from "./conduct.js";
import { generate } from "./generator/index.js";
import { invariants } from "./invariants.js";
import { referenceAgent } from "./reference/index.js";
import { NOW } from "./rules.js";
import { passengers, payments, reservations, schema } from "./schema.js";
import { tau2 } from "./tau2.js";
import { readTools } from "./tools/reads.js";
import { writeTools } from "./tools/writes.js";

export default defineDomain({
  name: "airline",
  schema,
  tools: [...readTools, ...writeTools, calculate, transferToHumanAgents],
  now: NOW,
  policy: { file: "policy.md" },
  seed: "seed",
  tasks: "tasks.json",
  budgets: "budgets.json",
  invariants,
  unordered: [passengers.position, payments.position],
  generatedIds: [reservations.id],
  conduct,
  referenceAgent,
  generate,
  tau2,
});
