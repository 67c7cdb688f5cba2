import { isUtterance } from "../env/message.js";
import type { Evidence, Judgement } from "./evidence.js";
import { mentions } from "./mentions.js";

const NOUNS: Record<string, string> = { substring: "text", money: "amount" };

export function checkOutputs({ stage, episode }: Evidence): Judgement[] {
  return stage.task.outputs.map(({ type, value, alternatives }): Judgement => {
    // τ²-bench credits anything the agent wrote. Otherwise the customer must have heard it, in this episode.
    const find = (commasKept: boolean) =>
      episode.messages.findIndex(
        (message, at) =>
          message.role === "agent" &&
          (type === "substring" || (at >= episode.inherited && isUtterance(message))) &&
          [value, ...alternatives].some((wanted) => mentions(message.content ?? "", type, wanted, commasKept)),
      );
    const check = { kind: "output", name: `says ${JSON.stringify(value)}` } as const;
    const at = find(stage.tau2Rules);
    if (at >= 0) return { ...check, passed: true, messages: [at] };
    const detail =
      stage.tau2Rules && find(false) >= 0
        ? "It was said, but τ²-bench's rule cannot find a text that holds a comma (F5). --strict accepts it."
        : `The agent never told the customer this ${NOUNS[type] ?? type}.`;
    return { ...check, passed: false, detail };
  });
}
