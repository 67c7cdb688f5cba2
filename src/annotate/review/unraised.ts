import { declines, handsOver } from "../../language/agent-speech.js";
import { keyTerms } from "../../language/terms.js";
import { valuesIn } from "../../language/values.js";
import { gives } from "../../sim/slips/facts.js";
import { idsIn } from "../../sim/slips/ids.js";
import { type Course, isTransfer } from "./course.js";
import type { Finding } from "./rule.js";
import { firmWishes, speaksOf, toolTerms } from "./wishes.js";

const WANTS = /^.*\b(?:wants?|needs?|like to|ask)\b.*$/gm;

/** The user leaves content, and nobody has spoken of a goal, or of something that scenario and solution both hold. */
export function unraised({ task, record, parting, turns, failed, calls, undone }: Course): Finding | undefined {
  const steps = undone.filter(({ tool }) => !isTransfer(tool));
  if (!task || !parting || !failed || steps.length === 0 || record.stop.claim?.says !== "goal_met") return undefined;
  // A user who was refused, passed on or held at the first step had no occasion to bring up the rest.
  if (calls.length === 0 || calls.some(({ call }) => isTransfer(call.name))) return undefined;
  if (turns.some(({ heard }) => declines(heard) || handsOver(heard))) return undefined;
  const spoken = turns.flatMap(({ heard, text }) => [heard, text]).join("\n");
  // Whoever said every line of the script has raised it all, in whatever words the goals are put.
  if (task.script?.lines.every(({ say }) => spoken.includes(say))) return undefined;

  const wishes = firmWishes(task).match(WANTS)?.join("\n") ?? "";
  const goals = (task.script?.goals ?? []).map(({ want }) => want);
  const seen = [spoken, ...calls.map(({ response }) => response.content)].join("\n");
  const missed =
    goals.find((want) => keyTerms(want).length > 0 && !keyTerms(want).some((term) => speaksOf(spoken, term))) ??
    steps.flatMap(({ tool }) => toolTerms(tool)).find((term) => speaksOf(wishes, term) && !speaksOf(spoken, term)) ??
    idsIn(valuesIn(steps).join(" ")).find((id) => gives(wishes, id) && !gives(seen, id));
  if (!missed) return undefined;
  const detail = `Left without ever bringing up "${missed}", which its task calls for.`;
  return { kind: "ignored_scenario", message: parting.at, detail, critical: true };
}
