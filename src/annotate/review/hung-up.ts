import { proposalIn } from "../../language/agent-speech.js";
import { readAssent } from "../../language/assent.js";
import { anyOf, plain, sentencesOf } from "../../language/sentences.js";
import { wantsNoMore } from "../../sim/slips/hung-up.js";
import { idsIn, notAmong } from "../../sim/slips/ids.js";
import { type Course, isTransfer, type UserTurn } from "./course.js";
import type { Finding } from "./rule.js";

const ORDERS = anyOf(
  "(?<!(?:i'll|i will) )go ahead (?:and|with)",
  "please (?:proceed|process|use|book|cancel|add|change|update|make|return|exchange|send|apply)",
  "(?:let's|i'll) go with",
);
const KEEPS = anyOf("keep", "leave (?:it|them|things)", "as is", "later", "myself", "get back to you", "once i");
const PUTS_OFF = anyOf("hold off", "never ?mind", "think about it", "another time", "not (?:right )?now");
/** A scenario with any of these may be what made the user decline. */
const CONDITION = anyOf("if", "only", "unless", "up ?to", "budget", "change your mind");

function slipOnLeaving({ text, heard }: UserTurn, { task, turns }: Course): string | undefined {
  const [said, assent, proposal] = [plain(text), readAssent(text), proposalIn(heard)];
  if (proposal !== "none" && PUTS_OFF.test(said) && !CONDITION.test(plain(task?.scenario ?? "")))
    return "Put off what it came for, and hung up.";
  if (wantsNoMore(text)) return undefined;
  if (assent === "yes" ? proposal !== "none" : assent === "unsure" && proposal === "clear" && !KEEPS.test(said))
    return "Agreed and hung up before the agent could act.";
  if (sentencesOf(text).some((sentence) => ORDERS.test(sentence.text) && !KEEPS.test(sentence.text)))
    return "Asked for a change and hung up before the agent could make it.";
  const earlier = [heard, ...turns.slice(0, -1).flatMap((turn) => [turn.text, turn.heard])].join();
  const id = notAmong(idsIn(text), [earlier]).find((each) => !earlier.includes(each));
  return id && `Gave ${id} and hung up before the agent could use it.`;
}

/** The user leaves a failed episode in a message that called for the agent to go on. */
export function hungUp(course: Course): Finding | undefined {
  const { parting, failed, undone, writes, record } = course;
  if (!parting?.text || !failed) return undefined;
  const finding = (detail?: string): Finding | undefined =>
    detail ? { kind: "hung_up_early", message: parting.at, detail, critical: true } : undefined;
  if (record.stop.claim?.says !== "transferred")
    return undone.length > 0 ? finding(slipOnLeaving(parting, course)) : undefined;
  // Leaving for a person who was only offered does harm only where the task requires the transfer.
  const missed = record.checks.some(
    ({ kind, counts, passed }) => kind === "required_call" && counts && passed === false,
  );
  const asked = readAssent(parting.text) !== "no" && !writes.some(({ call }) => isTransfer(call.name));
  return missed && asked ? finding("Left for a transfer before the agent could make it.") : undefined;
}
