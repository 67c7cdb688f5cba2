import { declines, handsOver } from "../../language/agent-speech.js";
import { requestsIn } from "../../language/requests.js";
import { wordsOf } from "../../language/sentences.js";
import { type Course, isDue, isTransfer, isUsersStep } from "./course.js";
import type { Finding } from "./rule.js";
import { speaksOf, toolTerms } from "./wishes.js";

/** A change or a choice that scenario and solution both hold, and that the user has not spoken of. */
function unspoken({ task, turns, undone }: Course): string | undefined {
  const [scenario, said] = [task?.scenario ?? "", turns.map(({ text }) => text).join("\n")];
  const steps = undone.filter((step) => !isUsersStep(step) && !isTransfer(step.tool));
  const choices = steps
    .flatMap((step) => Object.values(step.arguments))
    .flatMap((value) => (typeof value === "string" && /^[a-z_]{5,}$/.test(value) ? wordsOf(value) : []));
  return (
    steps.flatMap(({ tool }) => toolTerms(tool)).find((term) => speaksOf(scenario, term) && !speaksOf(said, term)) ??
    choices.find((words) => wordsOf(scenario).includes(words) && !wordsOf(said).includes(words))?.trim()
  );
}

/** The user ends for a transfer or as out of scope, while the agent is still serving it and has changed nothing amiss. */
export function leftOpen(course: Course): Finding | undefined {
  const { parting, failed, writes, due, undone, turns, record } = course;
  if (!parting || !failed || undone.length === 0) return undefined;
  // A transfer that the agent made is a write that is not due, and the agent's own doing.
  if (writes.some(({ party, call }) => party !== "user" && !isDue(call, due))) return undefined;
  if (turns.some(({ heard }) => handsOver(heard))) return undefined;
  const finding = (detail: string): Finding => ({ kind: "hung_up_early", message: parting.at, detail, critical: true });
  const says = record.stop.claim?.says;
  if (says === "out_of_scope" && requestsIn(parting.heard).length > 0 && !turns.some(({ heard }) => declines(heard)))
    return finding("Left as out of scope, where the agent was waiting for an answer.");
  const missed = (says === "transferred" || says === "out_of_scope") && unspoken(course);
  return missed ? finding(`Left before any transfer, without bringing up "${missed}".`) : undefined;
}
