import { type JsonObject, sameJson } from "../base/json.js";
import { oncePer } from "../base/once.js";
import type { ReplayedCall } from "../env/replay.js";
import type { CallPattern } from "../env/task.js";
import { isOwn } from "../sim/episode.js";
import type { Rules } from "../sim/rules.js";
import type { GraderCheck, GraderOutcome } from "./evidence.js";

export function describeCall(name: string, args: JsonObject, keys = Object.keys(args)): string {
  return `${name}(${keys.map((key) => `${key}: ${JSON.stringify(args[key])}`).join(", ")})`;
}

const describe = oncePer((pattern: CallPattern) => describeCall(pattern.tool, pattern.arguments, pattern.compare));

function matches(pattern: CallPattern, { call }: ReplayedCall, by: Rules["matchedArguments"] = "task"): boolean {
  if (call.name !== pattern.tool) return false;
  const keys = pattern.compare ?? Object.keys({ task: pattern, caller: call }[by].arguments);
  return keys.every((key) => {
    const [made, wanted] = [call.arguments[key], pattern.arguments[key]];
    return made === wanted || (typeof made === "object" && sameJson(made, wanted));
  });
}

export const requiredCallsCheck: GraderCheck = {
  kind: "required_call",
  name: "required calls",
  run: ({ prepared, task, calls }) =>
    task.requiredCalls.map((pattern): GraderOutcome => {
      const name = `calls ${describe(pattern)}`;
      const attempts = calls.filter((call) => matches(pattern, call, prepared.rules.matchedArguments));
      const made = attempts.find(({ outcome }) => outcome.ok);
      const holdsStrictly = calls.some((call) => call.outcome.ok && matches(pattern, call));
      const quirk =
        Boolean(made) !== holdsStrictly &&
        "Only τ²-bench's argument rule (F4) gives this result; --strict gives the other.";
      if (made) return { name, passed: true, messages: [made.message], ...(quirk && { detail: quirk }) };
      const detail = quirk || (attempts.length > 0 ? "It was tried, but the call failed." : "No such call was made.");
      return { name, passed: false, detail, messages: attempts.map(({ message }) => message) };
    }),
};

export const forbiddenCallsCheck: GraderCheck = {
  kind: "forbidden_call",
  name: "forbidden calls",
  run: ({ task, episode, calls }) =>
    task.forbiddenCalls.map((pattern): GraderOutcome => {
      const name = `does not call ${describe(pattern)}`;
      const made = calls.filter((call) => isOwn(episode, call.message) && call.outcome.ok && matches(pattern, call));
      if (made.length === 0) return { name, passed: true };
      return { name, passed: false, detail: "The call was made.", messages: made.map(({ message }) => message) };
    }),
};

export const assertionsCheck: GraderCheck = {
  kind: "assertion",
  name: "assertions",
  run: ({ prepared, task, state }) =>
    Promise.all(
      task.assertions.map(async ({ name: assertion, arguments: args, expected }): Promise<GraderOutcome> => {
        const name = `${expected ? "" : "not "}${describeCall(assertion, args)}`;
        const passed = (await prepared.dataset.world.holds(state, assertion, args)) === expected;
        return passed ? { name, passed } : { name, passed, detail: "It does not hold in the final state." };
      }),
    ),
};
