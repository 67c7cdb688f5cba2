import type { Course } from "./course.js";
import type { Finding } from "./rule.js";
import { speaksOf, toolTerms } from "./wishes.js";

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
