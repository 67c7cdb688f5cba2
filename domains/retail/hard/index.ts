import { defineDomain } from "../../../src/define.js";
import { calculate } from "../../common/calculate.js";
import { transferToHumanAgents } from "../../common/transfer.js";
import retail from "../index.js";
import { generate } from "./generator/index.js";
import { invariants } from "./invariants.js";
import { schema } from "./schema.js";
import { TODAY } from "./terms.js";
import { accountWrites } from "./tools/account-writes.js";
import { orderWrites } from "./tools/order-writes.js";
import { reads } from "./tools/reads.js";

export { kit } from "./generator/index.js";

export default defineDomain({
  name: "retail-hard",
  schema,
  tools: [...reads, ...orderWrites, ...accountWrites, calculate, transferToHumanAgents],
  policy: { file: "policy.md" },
  documents: "documents.jsonl",
  now: `${TODAY}T12:00:00Z`,
  seed: "seed",
  tasks: "tasks.json",
  budgets: "budgets.json",
  generatedIds: [schema.newOrders.id],
  invariants,
  conduct: retail.conduct,
  generate,
});
