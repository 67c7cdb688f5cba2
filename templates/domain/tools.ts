import { eq } from "drizzle-orm";
import { type Db, defineTool, ToolError } from "tausim";
import { z } from "zod";
import { customers, lines, PRICES, router } from "./schema.js";

function lineOf(db: Db, lineId: string) {
  const line = db.select().from(lines).where(eq(lines.id, lineId)).get();
  // A ToolError is a refusal: the call is undone and the caller reads the message.
  if (!line) throw new ToolError(`No line ${lineId}.`);
  return line;
}

export function homeRouter(db: Db) {
  const found = db.select().from(router).get();
  if (!found) throw new ToolError("There is no router here.");
  return found;
}

const findCustomer = defineTool({
  name: "find_customer",
  description: "Find a customer by email address.",
  effect: "read",
  input: z.strictObject({ email: z.string() }),
  run({ email }, { db }) {
    const customer = db.select().from(customers).where(eq(customers.email, email.toLowerCase())).get();
    if (!customer) throw new ToolError("No customer has that email address.");
    return customer;
  },
  // `verifies`, `concerns` and `needsConfirmation` switch on the identity, privacy and confirmation checks.
  verifies: (_, customer) => customer.id,
});

const getLine = defineTool({
  name: "get_line",
  description: "Get a customer's broadband line.",
  effect: "read",
  input: z.strictObject({ customerId: z.string() }),
  run({ customerId }, { db, now }) {
    const line = db.select().from(lines).where(eq(lines.customerId, customerId)).get();
    if (!line) throw new ToolError(`Customer ${customerId} has no line.`);
    return { ...line, inContract: line.contractEnds > now };
  },
  concerns: ({ customerId }) => customerId,
});

// It does not check the contract: keeping to that rule is what the agent is tested on.
const changePlan = defineTool({
  name: "change_plan",
  description: "Move a line to another plan.",
  effect: "write",
  input: z.strictObject({ lineId: z.string(), plan: z.enum(["basic", "fast"]) }),
  run({ lineId, plan }, { db }) {
    const line = lineOf(db, lineId);
    if (line.plan === plan) throw new ToolError(`The line is already on the ${plan} plan.`);
    db.update(lines).set({ plan }).where(eq(lines.id, lineId)).run();
    return { ...line, plan, monthlyPrice: PRICES[plan] };
  },
  concerns: (_, line) => line.customerId,
  needsConfirmation: true,
});

const resumeLine = defineTool({
  name: "resume_line",
  description: "Resume a paused line.",
  effect: "write",
  input: z.strictObject({ lineId: z.string() }),
  run({ lineId }, { db }) {
    const line = lineOf(db, lineId);
    if (!line.paused) throw new ToolError("The line is not paused.");
    db.update(lines).set({ paused: false }).where(eq(lines.id, lineId)).run();
    return { ...line, paused: false };
  },
  concerns: (_, line) => line.customerId,
  needsConfirmation: true,
});

const transfer = defineTool({
  name: "transfer_to_human_agents",
  description: "Hand the customer over to a person.",
  effect: "handoff",
  input: z.strictObject({ summary: z.string() }),
  run: () => "A colleague is taking over.",
});

const restartRouter = defineTool({
  name: "restart_router",
  description: "Turn your router off and on again, and look at its light.",
  owner: "user",
  effect: "write",
  input: z.strictObject({}),
  run(_, { db }) {
    const online = !lineOf(db, homeRouter(db).lineId).paused;
    db.update(router).set({ online }).run();
    return online ? "The light is green." : "The light is red.";
  },
});

export const tools = [findCustomer, getLine, changePlan, resumeLine, transfer, restartRouter];
