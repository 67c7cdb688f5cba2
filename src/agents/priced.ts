import type { Participant } from "../env/participant.js";
import { costAt, type Price } from "../llm/prices.js";

/** Prices the tokens that an agent reports. As for a model, a price that the user gave outranks a reported cost. */
export function priced(agent: Participant, price: Price): Participant {
  return {
    ...agent,
    async respond(view) {
      const reply = await agent.respond(view);
      if (typeof reply === "string" || !reply.usage) return reply;
      const { usage } = reply;
      return usage.inputTokens + usage.outputTokens > 0
        ? { ...reply, usage: { ...usage, cost: costAt(price, usage) } }
        : reply;
    },
  };
}
