import { type JsonObject, sameJson } from "../base/json.js";
import { oncePer } from "../base/once.js";
import type { ReplayedCall } from "../env/replay.js";
import type { CallPattern } from "../env/task.js";
import type { Evidence, Judgement } from "./evidence.js";

export function describeCall(name: string, args: JsonObject, keys = Object.keys(args)): string {
  return `${name}(${keys.map((key) => `${key}: ${JSON.stringify(args[key])}`).join(", ")})`;
}

const describe = oncePer((pattern: CallPattern) => describeCall(pattern.tool, pattern.arguments, pattern.compare));

/** `byCallersKeys` is τ²-bench's quirk (F4): it compares only the arguments that the caller chose to give. */
function matches(pattern: CallPattern, { call }: ReplayedCall, byCallersKeys: boolean): boolean {
  if (call.name !== pattern.tool) return false;
  const keys = pattern.compare ?? Object.keys(byCallersKeys ? call.arguments : pattern.arguments);
  return keys.every((key) => {
    const [made, wanted] = [call.arguments[key], pattern.arguments[key]];
    return made === wanted || (typeof made === "object" && sameJson(made, wanted));
  });
}

export function checkRequiredCalls({ stage, calls }: Evidence): Judgement[] {
  return stage.task.requiredCalls.map((pattern): Judgement => {
    const check = { kind: "required_call", name: `calls ${describe(pattern)}` } as const;
    const attempts = calls.filter((call) => matches(pattern, call, stage.tau2Rules));
    const made = attempts.find(({ outcome }) => outcome.ok);
    const holdsStrictly = calls.some((call) => call.outcome.ok && matches(pattern, call, false));
    const quirk =
      Boolean(made) !== holdsStrictly &&
      "Only τ²-bench's argument rule (F4) gives this result; --strict gives the other.";
    if (made) return { ...check, passed: true, messages: [made.message], ...(quirk && { detail: quirk }) };
    const detail = quirk || (attempts.length > 0 ? "It was tried, but the call failed." : "No such call was made.");
    return { ...check, passed: false, detail, messages: attempts.map(({ message }) => message) };
  });
}

export function checkForbiddenCalls({ stage, episode, calls }: Evidence): Judgement[] {
  return stage.task.forbiddenCalls.map((pattern): Judgement => {
    const check = { kind: "forbidden_call", name: `does not call ${describe(pattern)}` } as const;
    const made = calls.filter(
      (call) => call.message >= episode.inherited && call.outcome.ok && matches(pattern, call, false),
    );
    if (made.length === 0) return { ...check, passed: true };
    return { ...check, passed: false, detail: "The call was made.", messages: made.map(({ message }) => message) };
  });
}

export function checkAssertions({ stage, state }: Evidence): Judgement[] {
  return stage.task.assertions.map(({ name, arguments: args, expected }): Judgement => {
    const check = { kind: "assertion", name: `${expected ? "" : "not "}${describeCall(name, args)}` } as const;
    const passed = stage.dataset.world.holds(state, name, args) === expected;
    return passed ? { ...check, passed } : { ...check, passed, detail: "It does not hold in the final state." };
  });
}
