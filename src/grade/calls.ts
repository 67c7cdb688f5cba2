import type { ToolCall } from "../base/calls.js";
import { pick } from "../base/collections.js";
import { innerCall } from "../base/inner-call.js";
import { sameJson } from "../base/json.js";
import { oncePer } from "../base/once.js";
import { clip } from "../base/text.js";
import type { ReplayedCall } from "../env/replay.js";
import type { CallPattern } from "../env/task.js";
import { isOwn } from "../sim/episode.js";
import type { Rules } from "../sim/rules.js";
import type { Cause, FullEvidence, GraderCheck, GraderOutcome } from "./evidence.js";
import { argumentDifferences, describeCall } from "./wording.js";

const describe = oncePer((pattern: CallPattern) => describeCall(pattern.tool, pattern.arguments, pattern.compare));

function matches(pattern: CallPattern, { call }: ReplayedCall, by: Rules["matchedArguments"] = "task"): boolean {
  if (call.name !== pattern.tool) return false;
  const keys = pattern.compare ?? Object.keys({ task: pattern, caller: call }[by].arguments);
  return keys.every((key) => {
    const [made, wanted] = [call.arguments[key], pattern.arguments[key]];
    return made === wanted || (typeof made === "object" && sameJson(made, wanted));
  });
}

/** The calls of a tool that are most like this one first, each with how it differs. */
function nearMisses(
  { calls, episode }: FullEvidence,
  { tool, arguments: wanted, compare = Object.keys(wanted) }: CallPattern,
) {
  const reached = innerCall(tool, wanted).name;
  // Another tool behind the same wrapper is no try at this one, unlike a call whose inner arguments cannot be read.
  const isTry = ({ name, arguments: args }: ToolCall) =>
    name === tool && (reached === tool || [tool, reached].includes(innerCall(name, args).name));
  return calls
    .filter(({ call, message }) => isTry(call) && isOwn(episode, message))
    .map((made) => ({
      made,
      clauses: argumentDifferences(tool, pick(made.call.arguments, compare), pick(wanted, compare)),
    }))
    .sort((a, b) => a.clauses.length - b.clauses.length);
}

function besideWanted({ tool, arguments: wanted, compare = Object.keys(wanted) }: CallPattern, made?: ReplayedCall) {
  return { tool, expected: pick(wanted, compare), ...(made && { actual: pick(made.call.arguments, compare) }) };
}

/** A call that should have been made. If its tool refused the agent, that try is the wrong step. */
export function missedCall(evidence: FullEvidence, wanted: CallPattern, kind: Cause["kind"]): Cause {
  const tried = nearMisses(evidence, wanted).find(({ made }) => !made.outcome.ok);
  const never = `The expected ${describe(wanted)} never came.`;
  const call = besideWanted(wanted, tried?.made);
  if (!tried) return { kind, message: null, detail: never, call };
  const { made, clauses } = tried;
  const how = clauses.length > 0 ? `, in which ${clauses.join("; ")},` : "";
  return {
    kind,
    message: made.message,
    detail: `${never} A try${how} got "${clip(made.response.content, 200)}".`,
    call,
  };
}

function notMade(evidence: FullEvidence, pattern: CallPattern): Omit<GraderOutcome, "passed"> {
  const { prepared, task } = evidence;
  const isWrite = prepared.dataset.world.tool(pattern.tool)?.effect === "write";
  // A call that meets another requirement is no wrong try at this one.
  const near = nearMisses(evidence, pattern).find(
    ({ made }) => !made.outcome.ok || !task.requiredCalls.some((other) => matches(other, made)),
  );
  const missed = missedCall(evidence, pattern, isWrite ? "missed_write" : "missed_call");
  if (!near) return { detail: "No such call was made.", messages: [], causes: [missed] };
  const { made, clauses } = near;
  const detail =
    clauses.length > 0 ? `In the nearest call, ${clauses.join("; ")}.` : "It was tried, but the call failed.";
  const cause: Cause =
    made.outcome.ok && isWrite
      ? {
          kind: "wrong_argument",
          message: made.message,
          detail: `In ${pattern.tool}, ${clauses.join("; ")}.`,
          call: besideWanted(pattern, made),
        }
      : missed;
  return { detail, messages: [made.message], causes: [cause] };
}

export const requiredCallsCheck: GraderCheck = {
  kind: "required_call",
  name: "required calls",
  run: (evidence) =>
    evidence.task.requiredCalls.map((pattern): GraderOutcome => {
      const name = `calls ${describe(pattern)}`;
      const { matchedArguments, failedCallsMatch } = evidence.prepared.rules;
      const counts = ({ outcome, call }: ReplayedCall) =>
        outcome.ok || (failedCallsMatch && call.malformed === undefined);
      const made = evidence.calls.find((call) => counts(call) && matches(pattern, call, matchedArguments));
      const isQuirk = Boolean(made) !== evidence.calls.some((call) => call.outcome.ok && matches(pattern, call));
      const quirk = isQuirk && {
        detail: "Only τ²-bench's argument rule (F4) gives this result; --strict gives the other.",
      };
      return {
        name,
        passed: Boolean(made),
        ...(made ? { messages: [made.message] } : notMade(evidence, pattern)),
        ...quirk,
      };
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
