import { z } from "zod";
import { defineTool } from "../../src/define.js";

export const transferToHumanAgents = defineTool({
  name: "transfer_to_human_agents",
  description:
    "Hand the customer over to a human colleague. Use it only for a case that the policy leaves to a person.",
  effect: "handoff",
  input: z.strictObject({
    // Nothing reads the summary, so τ²-bench accepts one of any type.
    summary: z.preprocess(
      (value) => (typeof value === "string" ? value : JSON.stringify(value)),
      z.string().describe("What the customer needs and what has been done so far."),
    ),
  }),
  run: () => "A human colleague is taking over.",
});
