import { isUtterance } from "../env/message.js";
import { isOwn } from "../sim/episode.js";
import type { GraderCheck, GraderOutcome } from "./evidence.js";
import { mentions } from "./mentions.js";

const NOUNS: Record<string, string> = { substring: "text", money: "amount" };

export const outputsCheck: GraderCheck = {
  kind: "output",
  name: "outputs",
  run: ({ prepared: { rules }, task, episode }) =>
    task.outputs.map(({ type, value, alternatives }): GraderOutcome => {
      // τ²-bench credits anything the agent wrote. Otherwise the customer must have heard it, in this episode.
      const find = (commasKept: boolean) =>
        episode.messages.findIndex(
          (message, at) =>
            message.role === "agent" &&
            (type === "substring" || (isOwn(episode, at) && isUtterance(message))) &&
            [value, ...alternatives].some((wanted) => mentions(message.content ?? "", type, wanted, commasKept)),
        );
      const name = `says ${JSON.stringify(value)}`;
      const at = find(rules.keepsExpectedCommas);
      if (at >= 0) return { name, passed: true, messages: [at] };
      const detail =
        rules.keepsExpectedCommas && find(false) >= 0
          ? "It was said, but τ²-bench's rule cannot find a text that holds a comma (F5). --strict accepts it."
          : `The agent never told the customer this ${NOUNS[type] ?? type}.`;
      return { name, passed: false, detail };
    }),
};
