import { isUtterance } from "../../env/message.js";
import { proposalIn } from "../../language/agent-speech.js";
import { readAssent } from "../../language/assent.js";
import { wantsNoMore } from "../../sim/slips/hung-up.js";
import type { Case, ReviewRule } from "./rule.js";

/** Solutions list look-ups too, and a run file does not say which tools write. */
const LOOKS_UP = /^(?:get|find|list|search|check|calculate|think)/;

/** Whether the episode failed with part of the task's solution still to do. */
function leftUndone({ record: { status, messages }, task }: Case): boolean {
  const done = messages.flatMap((message) => (message.role === "tool" && !message.error ? [message.name] : []));
  const due = (task?.actions ?? []).map(({ tool }) => tool).filter((tool) => !LOOKS_UP.test(tool));
  const times = (tools: string[], tool: string) => tools.filter((each) => each === tool).length;
  return status === "failed" && due.some((tool) => times(done, tool) < times(due, tool));
}

/** The user agrees to an action and leaves in the same message, so the agent never gets to act. */
export const hungUp: ReviewRule = ({ at, text }, inCase) => {
  const { messages, stop, checks } = inCase.record;
  if (at !== messages.length - 1 || stop.claim?.by !== "user" || !text) return undefined;
  if (wantsNoMore(text)) return undefined;
  const assent = readAssent(text);
  const flag = (critical: boolean) => ({ detail: "Agreed and hung up before the agent could act.", critical });
  if (stop.claim.says === "transferred") {
    // Leaving for a person who was only offered does harm only where the task requires the transfer.
    const missed = checks.some(({ kind, counts, passed }) => kind === "required_call" && counts && passed === false);
    return assent === "yes" && missed ? flag(true) : undefined;
  }
  const proposal = proposalIn(messages.findLast((message) => isUtterance(message, "agent"))?.content ?? "");
  const agreed = assent === "yes" ? proposal !== "none" : assent === "unsure" && proposal === "clear";
  return agreed && leftUndone(inCase) ? flag(true) : undefined;
};
