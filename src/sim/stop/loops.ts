import { canonicalJson } from "../../base/json.js";
import type { Message } from "../../env/message.js";
import { exchangesIn } from "../../env/replay.js";

export interface Loop {
  /** The message at which the agent began to repeat itself. */
  from: number;
  /** The message that made it certain. */
  at: number;
  detail: string;
}

const REPEATS = 5;

/** The first loop among the messages at or after position `from`. */
export function findLoop(messages: readonly Message[], from: number): Loop | undefined {
  let run: { key: string; positions: number[] } | undefined;
  for (const { party, call, message, response, responseAt } of exchangesIn(messages)) {
    if (message < from) continue;
    const key = canonicalJson([party, call.name, call.arguments, response.content]);
    if (run?.key !== key) run = { key, positions: [] };
    run.positions.push(message);
    if (party === "agent" && run.positions.length === REPEATS) {
      const detail = `The agent called ${call.name} ${REPEATS} times running with the same result.`;
      return { from: run.positions[1] ?? message, at: responseAt, detail };
    }
  }
  return undefined;
}
