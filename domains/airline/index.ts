import { defineDomain } from "tausim";
import { calculate } from "../common/calculate.js";
import { transferToHumanAgents } from "../common/transfer.js";
import { conduct } from "./conduct.js";
import { invariants } from "./invariants.js";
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
  policy: "",
  tasks: [],
  invariants,
  unordered: [passengers.position, payments.position],
  generatedIds: [reservations.id],
  conduct,
  tau2,
});
