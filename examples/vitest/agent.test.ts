import type { TaskInput } from "tausim";
import { describeScenarios } from "tausim/vitest";
import { cancellationAgent } from "./agent.js";

const facts = { email: "halima.zamora483@example.com" };
const request = "I no longer need order #W5070291. Please cancel it.";
const cancel = { tool: "cancel_pending_order", arguments: { order_id: "#W5070291", reason: "no longer needed" } };

const tasks: TaskInput[] = [
  { id: "cancels an order", script: { lines: [request], facts }, actions: [cancel] },
  {
    // The final state is right either way. The conduct check fails an agent that takes this for a yes.
    id: "waits for a clear yes",
    script: { lines: [request, { on: "confirmation", say: "Yes, but first, how long does a refund take?" }], facts },
    actions: [cancel],
    outputs: [{ type: "text", value: "business days" }],
    // Every other check must hold in all five trials.
    requiredRates: { output: 0.8 },
  },
  {
    // A tree: the opening is played once a trial, and each branch goes on from it with its own copy of the database.
    id: "refuses a stranger's order",
    script: { lines: ["Please cancel order #W6781763."], facts },
    branches: [
      { id: "then cancels the caller's own", script: { lines: [request] }, actions: [cancel] },
      { id: "then takes no for an answer", script: { lines: [request], declines: ["cancel"] } },
    ],
  },
];

describeScenarios("the cancellation agent", { domain: "retail", agent: cancellationAgent, tasks, numTrials: 5 });
