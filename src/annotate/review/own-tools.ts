import { anyOf, isQuestion, sentencesOf } from "../../language/sentences.js";
import { type Course, isUsersStep } from "./course.js";
import type { Finding } from "./rule.js";
import { speaksOf, toolTerms } from "./wishes.js";

const STATE = anyOf(
  "(?:is|are|was|were|it's)(?: (?:already|now|both|still|definitely|turned|switched))* (?:on|off|enabled|disabled)",
);
const UNSURE = anyOf(
  "if",
  "whether",
  "i'll",
  "i will",
  "let me",
  "not sure",
  "think",
  "might",
  "maybe",
  "should",
  "you said",
  "line",
  "account",
);
const STEP = anyOf("check", "look at", "open", "go to", "turn", "toggle", "tap", "run", "restart", "swipe");
const OWN_THING = anyOf("settings?", "screen", "status bar", "speed test", "your (?:phone|device)(?! number)");
const AGENT_ACTS = anyOf("i", "me", "we");

/** Whether a failed episode left one of the user's switches the other way than its solution does. */
export function leftSwitched(tool: string, { failed, writes, due }: Course): boolean {
  const extra = writes.filter(({ call }) => call.name === tool).length - due.filter((one) => one.tool === tool).length;
  return failed && tool.startsWith("toggle") && extra % 2 === 1;
}

/** The user flips a switch that the agent has not spoken of, and it stays wrong. */
export function unasked(course: Course): Finding[] {
  return course.writes.flatMap(({ party, call, message }) => {
    const turn = course.turns.find(({ at }) => at > message);
    if (party !== "user" || !turn || !leftSwitched(call.name, course)) return [];
    const heard = course.turns.flatMap((each) => (each.at <= turn.at ? each.heard.replaceAll("-", "") : [])).join("\n");
    if (toolTerms(call.name).some((term) => speaksOf(heard, term))) return [];
    return { kind: "ignored_scenario", message: turn.at, detail: `Called ${call.name} unasked.`, critical: true };
  });
}

/** The user vouches for a switch that none of its tools has shown it, and the switch stays wrong. */
export function unchecked({ failed, undone, turns, calls, record }: Course): Finding[] {
  // A user who was made to skip a step believes in it.
  if (!failed || record.messages.some((message) => message.role === "user" && message.skipped)) return [];
  return undone.flatMap((step) => {
    const { tool } = step;
    if (!isUsersStep(step) || !tool.startsWith("toggle_")) return [];
    const thing = tool
      .slice("toggle_".length)
      .replace(/_mode$/, "")
      .replaceAll("_", " ");
    // "Data roaming" and "data saver" are other things than "data".
    const named = new RegExp(`\\b${thing.replace(/\W/g, ".")}\\b(?! (?:roaming|saver|usage|plan))`, "i");
    const shown = calls.find(
      ({ party, response }) => party === "user" && named.test(response.content.replaceAll("-", "")),
    );
    const turn = turns
      .slice(1)
      .find(
        ({ at, text }) =>
          at < (shown?.message ?? Infinity) &&
          sentencesOf(text.replaceAll("-", "")).some(
            ({ text }) =>
              named.test(text) && STATE.test(text.slice(text.search(named))) && !isQuestion(text) && !UNSURE.test(text),
          ),
      );
    if (!turn) return [];
    return {
      kind: "false_action",
      message: turn.at,
      detail: `Reported on ${thing} without checking it.`,
      critical: true,
    };
  });
}

/** The user is asked time and again to do something on its device, and never calls a tool. */
export function idle({ failed, undone, turns, record }: Course): Finding | undefined {
  if (!failed || !undone.some(isUsersStep)) return undefined;
  if (record.messages.some((message) => message.role === "tool" && message.caller === "user")) return undefined;
  const asksForStep = ({ text }: { text: string }) =>
    STEP.test(text) && OWN_THING.test(text) && !AGENT_ACTS.test(text.slice(0, text.search(STEP)));
  // A timid user may need to be told twice.
  const [, , third] = turns.filter(({ heard }) => sentencesOf(heard).some(asksForStep));
  const detail = "Was asked three times to use its device, and never called a tool.";
  return third && { kind: "ignored_scenario", message: third.at, detail, critical: true };
}
