import { isUtterance } from "../env/message.js";
import { asksForConfirmation } from "../language/agent-speech.js";
import { readAssent } from "../language/assent.js";
import { isClosing, mannerOf } from "../language/manner.js";
import { requestsIn } from "../language/requests.js";
import { anyOf, plain } from "../language/sentences.js";
import type { Episode, Stop } from "../sim/episode.js";
import type { PreparedTask } from "../sim/prepared-task.js";
import { claimIn } from "../sim/signals.js";
import { labelOf, namingLoop } from "../sim/stop/endings.js";

type Label = Pick<Stop, "reason" | "detail">;

const PARTS = anyOf("thanks?|thx|appreciate", "that(?:'s| is| was) (?:all|it|everything)");

const BROKE_OFF: Label = { reason: "error", detail: "The log stops before the agent has answered." };
const LEFT: Label = { reason: "user_gave_up", detail: "The customer did not answer the agent's last question." };
const CLOSED: Label = {
  reason: "goal_met",
  detail: "The conversation closed with no refusal, hand-over or open question.",
};

/** Whether the customer's words leave the agent nothing to answer. */
function takesLeave(said: string, heard: string): boolean {
  const assent = readAssent(said);
  if (said.includes("?") || (assent === "yes" && asksForConfirmation(heard))) return false;
  const words = plain(said);
  return PARTS.test(words) || isClosing(words) || (assent === "no" && mannerOf(heard).closes);
}

/** Real customers give no signal as they leave, so only the last message can tell. */
function unsignalled({ messages }: Episode): Label {
  const last = messages.at(-1);
  if (!last || !isUtterance(last)) return BROKE_OFF;
  const heard = messages.findLast((message) => isUtterance(message, "agent"))?.content ?? "";
  if (last.role === "user") return takesLeave(last.content, heard) ? CLOSED : BROKE_OFF;
  const asks = requestsIn(last.content).some(({ kind }) => kind !== "offer");
  return asks && !mannerOf(last.content).closes ? LEFT : CLOSED;
}

/** Why a logged conversation ended. It is only a label, since no verdict follows. */
export function endingOf(prepared: PreparedTask, episode: Episode): Stop {
  const last = episode.messages.at(-1);
  const says = claimIn(last, prepared.rules);
  const ruled = labelOf(prepared, episode, {
    by: last?.role === "agent" && says ? "agent" : "user",
    says: says ?? "goal_met",
  });
  const label = says || ruled.reason !== "goal_met" ? ruled : unsignalled(episode);
  return namingLoop(undefined, episode, { ...label, decidedBy: "rules", outcome: "graded" });
}
